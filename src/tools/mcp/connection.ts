// With what it imports, the only user of the MCP SDK. Load it with `import()`.
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { UnauthorizedError, type OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport, SseError } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import {
  ErrorCode,
  ListRootsRequestSchema,
  McpError,
  PromptListChangedNotificationSchema,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import type { Definition, RemoteDefinition } from '../../context/mcp/definition';
import { messageOf, shortened } from '../../protocol/wording';
import { listAll, readCatalog, type Catalog } from './catalog';
import { Account } from './oauth';
import type { SecretStore } from './secrets';
import { ProcessTransport } from './stdio';

/** Set by the build. */
declare const REDLINE_VERSION: string | undefined;

export interface ConnectionOptions {
  name: string;
  /** With its variables filled in. */
  definition: Definition;
  env: NodeJS.ProcessEnv;
  cwd: string;
  roots: () => string[];
  secrets: SecretStore;
  onStderr: (text: string) => void;
  onCatalog: (catalog: Catalog) => void;
  onLost: (reason: string) => void;
}

export interface Asking {
  signal?: AbortSignal;
  onProgress?: (text: string) => void;
}

type RemoteTransport = SSEClientTransport | StreamableHTTPClientTransport;
type Method = 'tools/call' | 'resources/read' | 'prompts/get';

const START_TIMEOUT_MS = 30_000;
const CALL_TIMEOUT_MS = 30 * 60_000;
const SIGN_IN_TIMEOUT_MS = 10 * 60_000;
const FAREWELL_MS = 1000;
const SHORTEST_SECRET = 8;
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const TIMED_OUT: number = ErrorCode.RequestTimeout;

/** One attempt to reach a server, and its life if that succeeds. */
export class Connection {
  readonly account?: Account;
  signedIn = false;
  private readonly client = newClient();
  private readonly closing = new AbortController();
  private readonly startMs: number;
  private transport?: ProcessTransport | RemoteTransport;
  private listing: Promise<void> = Promise.resolve();

  constructor(private readonly options: ConnectionOptions) {
    const { definition, secrets, env } = options;
    if (definition.type !== 'stdio') this.account = new Account(definition, secrets);
    this.startMs = timerOf(env.MCP_TIMEOUT, START_TIMEOUT_MS);
  }

  async open(): Promise<void> {
    const { client, options } = this;
    const { definition } = options;
    const provider = await this.account?.saved();
    this.closing.signal.throwIfAborted();
    this.signedIn = provider !== undefined;
    const transport = (this.transport =
      definition.type === 'stdio' ? new ProcessTransport(definition, options) : remoteTransport(definition, provider));
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: options.roots().map((root) => ({ uri: pathToFileURL(root).href, name: path.basename(root) })),
    }));
    const changed = (): Promise<void> => this.list().catch(() => {});
    client.setNotificationHandler(ToolListChangedNotificationSchema, changed);
    client.setNotificationHandler(PromptListChangedNotificationSchema, changed);
    await this.within(
      this.startMs,
      client.connect(transport, { timeout: LONGEST_TIMER_MS }).then(() => this.list()),
    );
    client.onclose = () => options.onLost(this.explain('The connection closed.'));
    // The stream would come back by itself, but as a session that was never initialised.
    client.onerror = (error) => error instanceof SseError && options.onLost('The connection closed.');
  }

  /** Gives the result unchecked. */
  ask(
    method: Method,
    params: Record<string, unknown>,
    { signal, onProgress }: Asking,
  ): Promise<Record<string, unknown>> {
    const { definition, env } = this.options;
    const callMs = timerOf(definition.timeout ?? env.MCP_TOOL_TIMEOUT, CALL_TIMEOUT_MS);
    return this.timed(method === 'prompts/get' ? this.startMs : callMs, signal, (limits) =>
      this.client.request({ method, params }, z.looseObject({}), {
        ...limits,
        onprogress: ({ message, progress, total }) => onProgress?.(`${message ?? `${progress} of ${total ?? '?'}`}\n`),
      }),
    );
  }

  resources(signal: AbortSignal): Promise<unknown[]> {
    return this.timed(this.startMs, signal, (limits) => listAll(this.client, 'resources', limits));
  }

  async signIn(show: (url: string) => void): Promise<void> {
    const { definition } = this.options;
    if (definition.type === 'stdio' || !this.account) throw new Error('Only a remote server has a sign-in.');
    const knock = async (provider: OAuthClientProvider): Promise<(code: string) => Promise<void>> => {
      const transport = remoteTransport(definition, provider);
      try {
        await this.within(this.startMs, newClient().connect(transport));
      } catch (error) {
        if (!(error instanceof UnauthorizedError)) throw error;
      } finally {
        await transport.close();
      }
      // Closing a transport aborts only its streams, so it can still redeem the code.
      return (code) => transport.finishAuth(code);
    };
    await this.within(SIGN_IN_TIMEOUT_MS, this.account.signIn(knock, show, this.closing.signal));
  }

  /** A server that is given its own Authorization header is not signed in to. */
  wantsSignIn(error: unknown): boolean {
    const { definition } = this.options;
    if (definition.type === 'stdio' || Object.keys(definition.headers).some((name) => /^authorization$/i.test(name)))
      return false;
    return error instanceof UnauthorizedError || statusOf(error) === 401;
  }

  /** The server has forgotten the session, so it did nothing with the request. */
  hasExpired(error: unknown): boolean {
    return statusOf(error) === 404;
  }

  explain(error: unknown): string {
    if (this.transport instanceof ProcessTransport && this.transport.ending) return this.transport.ending;
    const cause = error instanceof TypeError && error.cause ? `: ${messageOf(error.cause)}` : '';
    const status = error instanceof StreamableHTTPError ? ` (status ${error.code})` : '';
    const { definition } = this.options;
    // Errors quote what was sent, and the model reads them.
    const sent = definition.type === 'stdio' ? [] : [definition.url, ...Object.values(definition.headers)];
    const secrets = sent.map((value) => value.trim()).filter((value) => value.length >= SHORTEST_SECRET);
    const text = secrets.reduce((sofar, secret) => sofar.replaceAll(secret, '…'), messageOf(error) + cause);
    return shortened(text, 2000) + status;
  }

  async close(): Promise<void> {
    const { client, transport } = this;
    this.closing.abort();
    client.onclose = client.onerror = undefined;
    if (transport instanceof StreamableHTTPClientTransport)
      await Promise.race([transport.terminateSession().catch(() => {}), delay(FAREWELL_MS, undefined, { ref: false })]);
    await transport?.close();
  }

  /** In turn, so that an old list cannot arrive after a newer one. */
  private list(): Promise<void> {
    const { name, onCatalog } = this.options;
    const listed = this.listing.then(async () =>
      onCatalog(await readCatalog(this.client, name, { timeout: this.startMs })),
    );
    this.listing = listed.catch(() => {});
    return listed;
  }

  /** The SDK never takes its listener off a signal, and would cancel finished requests when the turn is stopped. */
  private async timed<Result>(
    timeout: number,
    signal: AbortSignal | undefined,
    request: (limits: { timeout: number; signal: AbortSignal }) => Promise<Result>,
  ): Promise<Result> {
    signal?.throwIfAborted();
    const own = new AbortController();
    const stop = (): void => own.abort('Stopped by the user.');
    signal?.addEventListener('abort', stop);
    try {
      return await request({ timeout, signal: own.signal });
    } catch (error) {
      throw error instanceof McpError && error.code === TIMED_OUT ? lateError(timeout) : error;
    } finally {
      signal?.removeEventListener('abort', stop);
    }
  }

  private async within(milliseconds: number, work: Promise<void>): Promise<void> {
    const done = new AbortController();
    const late = delay(milliseconds, undefined, { signal: AbortSignal.any([done.signal, this.closing.signal]) });
    await Promise.race([work, late.then(() => Promise.reject(lateError(milliseconds)))]).finally(() => done.abort());
  }
}

function newClient(): Client {
  const version = typeof REDLINE_VERSION === 'string' ? REDLINE_VERSION : 'unbuilt';
  return new Client({ name: 'redline', version }, { capabilities: { roots: {} } });
}

function remoteTransport(
  { type, url, headers }: RemoteDefinition,
  authProvider?: OAuthClientProvider,
): RemoteTransport {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) throw new Error('Its "url" is not an http(s) address.');
  const options = { authProvider, requestInit: { headers } };
  return new (type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url), options);
}

function statusOf(error: unknown): number | undefined {
  return error instanceof StreamableHTTPError || error instanceof SseError ? error.code : undefined;
}

function timerOf(setting: string | number | undefined, fallback: number): number {
  return Number(setting) > 0 ? Math.min(Number(setting), LONGEST_TIMER_MS) : fallback;
}

function lateError(milliseconds: number): Error {
  return new Error(`There was no answer in ${milliseconds / 1000} s.`);
}
