import * as z from 'zod';
import type { Settings } from '../../context/settings/settings';
import { isProvider, PROVIDERS, type ProviderId } from '../../protocol/providers';
import { unlessAborted } from '../../workspace/waiting';
import {
  addressProblem,
  baseUrlFrom,
  connectionFrom,
  connectionProblem,
  headersFrom,
  sameAddress,
  type Connection,
} from './connection';
import { assertReadable, isOn, ownEnvironment } from './environment';
import type { KeyHelper } from './key-helper';
import { ModelError, type Model, type Route } from './model';

/** What the user chose in an editor, which outranks the environment. Empty where nothing was chosen. */
export interface EditorChoices {
  provider(): string;
  baseUrl(): string;
  storedKey(baseUrl: string): PromiseLike<string | undefined>;
  languageModels: Route;
}

export interface Target {
  provider: ProviderId;
  /** Of Anthropic or a compatible server. */
  baseUrl: string;
  /** Whether the environment names this server itself, so that its credentials are meant for it. */
  inherits: boolean;
  env: NodeJS.ProcessEnv;
  helper?: string;
}

const CLOUDS: Partial<Record<ProviderId, (env: NodeJS.ProcessEnv) => Promise<Model>>> = {
  bedrock: async (env) => (await import('./clouds/bedrock')).bedrockModel(env),
  vertex: async (env) => (await import('./clouds/vertex')).vertexModel(env),
  foundry: async (env) => (await import('./clouds/foundry')).foundryModel(env),
};

const commandSchema = z.string().min(1);

/** Decides where requests go, and which credential goes with them: one goes only to the server that it was given for. */
export class Routes {
  private keyHelper?: KeyHelper;

  constructor(
    private readonly inherited: NodeJS.ProcessEnv,
    private readonly settings: () => Promise<Settings>,
    private readonly editor?: EditorChoices,
  ) {}

  async target(): Promise<Target> {
    const settings = await this.settings();
    assertReadable(settings);
    const env = ownEnvironment(this.inherited, settings);
    const cloud = Object.keys(CLOUDS).find((id) => isOn(env[`CLAUDE_CODE_USE_${id.toUpperCase()}`]));
    const named = env.REDLINE_PROVIDER?.trim() || cloud || 'anthropic';
    const provider = this.editor?.provider() || named;
    if (!isProvider(provider))
      refuse(`There is no provider "${provider}". Use one of: ${Object.keys(PROVIDERS).join(', ')}.`);
    const { usualUrl } = PROVIDERS[provider];
    const ownUrl = usualUrl ? (provider === named && env.REDLINE_BASE_URL?.trim()) || usualUrl : baseUrlFrom(env);
    const baseUrl = this.editor?.baseUrl().trim() || ownUrl;
    refuseIf(addressProblem(baseUrl));
    const inherits = sameAddress(baseUrl, ownUrl) && (!usualUrl || provider === named);
    return { provider, baseUrl, inherits, env, helper: settings.value('apiKeyHelper', commandSchema, 'own') };
  }

  /** Absent where a key is needed and there is none. It runs no command and sends nothing. */
  async routeTo(target: Target): Promise<Route | undefined> {
    const { provider, env, baseUrl } = target;
    if (provider === 'vscode') return this.editor?.languageModels ?? refuse('The provider "vscode" needs VS Code.');
    const cloud = CLOUDS[provider];
    if (cloud) return { key: JSON.stringify([provider, env]), open: () => cloud(env) };
    // A stored key wins, so that a wrong one in the environment can be replaced without a restart.
    const stored = await this.editor?.storedKey(baseUrl);
    return provider === 'anthropic' ? this.toAnthropic(target, stored) : toServer(target, stored);
  }

  private async toAnthropic({ baseUrl, env, inherits, helper }: Target, stored?: string): Promise<Route | undefined> {
    const headers = inherits ? headersFrom(env) : {};
    if (stored) return direct({ baseUrl, credential: { apiKey: stored }, headers });
    if (!inherits) return undefined;
    const connection = connectionFrom(env);
    if (connection) return direct(connection);
    if (helper) {
      const { KeyHelper } = await import('./key-helper');
      const keys = (this.keyHelper ??= new KeyHelper());
      const stream: Model['stream'] = async (request, signal, onEvent) => {
        const apiKey = (await unlessAborted(keys.key(helper, env), signal)) ?? '';
        signal.throwIfAborted();
        const route = direct({ baseUrl, credential: { apiKey }, headers: { 'x-api-key': apiKey, ...headers } });
        return (await route.open()).stream(request, signal, onEvent);
      };
      const key = JSON.stringify([baseUrl, helper, env]);
      return { key, open: () => Promise.resolve({ stream }), renew: () => keys.forget() };
    }
    const profile = await (await import('./profile')).readProfile(env);
    if (!profile) return undefined;
    const url = env.ANTHROPIC_BASE_URL ? baseUrl : (profile.base_url ?? baseUrl);
    const open = async (): Promise<Model> => (await import('./anthropic')).profileModel(url, profile, headers);
    return { key: JSON.stringify([url, profile, headers]), open };
  }
}

function direct(connection: Connection): Route {
  refuseIf(connectionProblem(connection));
  return {
    key: JSON.stringify(connection),
    open: async () => (await import('./anthropic')).anthropicModel(connection),
  };
}

function toServer({ provider, baseUrl, env, inherits }: Target, stored?: string): Route {
  const apiKey = stored ?? ((inherits && env.REDLINE_API_KEY?.trim()) || undefined);
  if (apiKey) refuseIf(connectionProblem({ baseUrl, credential: { apiKey } }));
  const size = env.REDLINE_CONTEXT_TOKENS?.trim();
  if (size && !/^[1-9]\d{3,}$/.test(size)) refuse(`REDLINE_CONTEXT_TOKENS must be a number like 65536, not "${size}".`);
  // These servers' manuals often give the address with its /v1.
  const server = {
    provider,
    baseUrl: baseUrl.replace(/\/v1\/?$/, ''),
    apiKey,
    contextTokens: Number(size) || undefined,
  };
  return {
    key: JSON.stringify(server),
    open: async () => (await import('./compatible')).compatibleModel(server),
    models: async () => (await import('./compatible')).listModels(server),
  };
}

function refuse(problem: string): never {
  throw new ModelError(problem, 'credentials');
}

function refuseIf(problem: string | undefined): void {
  if (problem) refuse(problem);
}
