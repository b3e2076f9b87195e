import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import type { OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js';
import type { OAuthClientInformationMixed, OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js';
import type { RemoteDefinition } from '../../context/mcp/definition';
import { fingerprint } from '../../store/trust';
import type { SecretStore } from './secrets';

interface Grant {
  redirectUrl: string;
  client?: OAuthClientInformationMixed;
  tokens?: OAuthTokens;
}

/** The sign-in at one address. It is saved by that address, so no other server is ever sent its tokens. */
export class Account {
  private readonly key: string;

  constructor(
    private readonly definition: RemoteDefinition,
    private readonly secrets: SecretStore,
  ) {
    this.key = `mcp-${fingerprint(definition.url)}`;
  }

  /** Sends and renews saved tokens, and never involves the user. Absent before a sign-in. */
  async saved(): Promise<OAuthClientProvider | undefined> {
    const grant = await this.read();
    if (!grant?.tokens) return undefined;
    // Another window may have renewed them.
    return { ...this.provider(grant, () => {}), tokens: async () => (await this.read())?.tokens };
  }

  async forget(): Promise<void> {
    await this.secrets.delete(this.key);
  }

  /** `knock` makes a request that the server turns away, and gives the way to redeem the code. */
  async signIn(
    knock: (provider: OAuthClientProvider) => Promise<(code: string) => Promise<void>>,
    show: (url: string) => void,
    signal: AbortSignal,
  ): Promise<void> {
    const state = randomUUID();
    const listener = http.createServer((request, response) => {
      const answer = new URLSearchParams(request.url?.split('?')[1]);
      const isOurs = answer.get('state') === state;
      response.writeHead(isOurs ? 200 : 400, { 'content-type': 'text/plain', connection: 'close' });
      response.end(isOurs ? 'You can close this page and go back to Redline.' : 'This is not the sign-in under way.');
      if (isOurs) listener.emit('answer', answer);
    });
    try {
      await once(listener.listen(this.definition.oauth?.callbackPort ?? 0, '127.0.0.1'), 'listening');
      const redirectUrl = `http://localhost:${(listener.address() as AddressInfo).port}/callback`;
      const clientId = this.definition.oauth?.clientId;
      const grant = { redirectUrl, client: clientId ? { client_id: clientId } : undefined };
      let page: URL | undefined;
      const redeem = await knock({ ...this.provider(grant, (url) => (page = url)), state: () => state });
      if (!page) return;
      if (!/^https?:$/.test(page.protocol)) throw new Error('Its sign-in page has no http(s) address.');
      show(page.href);
      const [answer] = (await once(listener, 'answer', { signal })) as [URLSearchParams];
      const code = answer.get('code');
      if (!code) throw new Error(`The sign-in was refused: ${answer.get('error_description') ?? answer.get('error')}`);
      await redeem(code);
    } finally {
      listener.close();
    }
  }

  private async read(): Promise<Grant | undefined> {
    const saved = await this.secrets.get(this.key);
    return saved === undefined ? undefined : (JSON.parse(saved) as Grant);
  }

  private provider(grant: Grant, redirect: (url: URL) => unknown): OAuthClientProvider {
    let verifier = '';
    return {
      redirectUrl: grant.redirectUrl,
      clientMetadata: {
        client_name: 'Redline',
        redirect_uris: [grant.redirectUrl],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: 'none',
        scope: this.definition.oauth?.scopes,
      },
      clientInformation: () => grant.client,
      saveClientInformation: (client) => void (grant.client = client),
      tokens: () => grant.tokens,
      saveTokens: async (tokens) => this.secrets.store(this.key, JSON.stringify({ ...grant, tokens })),
      invalidateCredentials: () => this.forget(),
      redirectToAuthorization: (url) => void redirect(url),
      saveCodeVerifier: (value) => void (verifier = value),
      codeVerifier: () => verifier,
    };
  }
}
