import { stripVTControlCharacters } from 'node:util';
import type { ServerEntry } from '../../context/mcp/config';
import { expanded, targetOf } from '../../context/mcp/definition';
import type { McpServerStatus, McpState } from '../../protocol/mcp';
import { messageOf } from '../../protocol/wording';
import { unlessStopped } from '../../workspace/waiting';
import type { Catalog } from './catalog';
import type { Connection } from './connection';
import type { SecretStore } from './secrets';

export interface ServerSurroundings {
  /** The login shell's and the settings', without Redline's credentials. */
  env: () => Promise<NodeJS.ProcessEnv>;
  paths: { folder: string; roots: string[] };
  secrets: SecretStore;
}

const STDERR_CHARACTERS = 8000;
const DEFAULT_RESULT_TOKENS = 25_000;
const CHARACTERS_PER_TOKEN = 4;

/** One configured server, through all its connections. */
export class Server {
  state: McpState;
  /** Only while it is connected. */
  catalog?: Catalog;
  /** It was connected and went away by itself, so it is worth another try. */
  lost = false;
  maxCharacters = DEFAULT_RESULT_TOKENS * CHARACTERS_PER_TOKEN;
  /** Ends with the attempt to connect. */
  settled: Promise<void> = Promise.resolve();
  private error?: string;
  private stderr = '';
  private signInUrl?: string;
  private warnings = new Set<string>();
  private connection?: Connection;
  private closed: Promise<unknown> = Promise.resolve();
  /** Counts attempts, so that what an abandoned one reports is dropped. */
  private attempt = 0;

  constructor(
    readonly entry: ServerEntry,
    private readonly surroundings: ServerSurroundings,
    private readonly onChange: () => void,
  ) {
    this.state = entry.held?.state ?? 'connecting';
    this.error = entry.held?.error;
  }

  get name(): string {
    return this.entry.name;
  }

  get status(): McpServerStatus {
    const { name, scope, file, definition, warnings } = this.entry;
    const { state, error, catalog, signInUrl } = this;
    return {
      ...{ name, scope, file, state, error, signInUrl },
      target: definition ? targetOf(definition) : '',
      warnings: [...warnings, ...this.warnings, ...(catalog?.warnings ?? [])],
      tools: catalog?.tools.map((tool) => tool.name) ?? [],
      stderr: stripVTControlCharacters(this.stderr).toWellFormed(),
      signedIn: state === 'connected' && Boolean(this.connection?.signedIn),
    };
  }

  /** Returns at once. `after` is a predecessor, which may hold a port or a profile until it has ended. */
  connect({ signIn = false, after }: { signIn?: boolean; after?: Promise<unknown> } = {}): void {
    if (this.entry.held) return;
    const ended = Promise.all([this.close(), after]);
    this.stderr = '';
    this.show('connecting');
    this.settled = this.open(this.attempt, ended, signIn);
  }

  async signOut(): Promise<void> {
    await this.connection?.account?.forget();
    this.connect();
  }

  /** Waits if the server is still connecting. */
  async use<Result>(
    work: (connection: Connection) => Promise<Result>,
    signal: AbortSignal,
    mayRetry = true,
  ): Promise<Result> {
    await this.whenSettled(signal);
    const { connection } = this;
    if (!connection || this.state !== 'connected') throw new Error(this.describe());
    try {
      return await work(connection);
    } catch (error) {
      const isCurrent = connection === this.connection;
      if (mayRetry && connection.hasExpired(error)) {
        if (isCurrent) this.connect();
        return this.use(work, signal, false);
      }
      if (isCurrent && connection.wantsSignIn(error)) {
        this.giveUp('needsSignIn');
        throw new Error(this.describe(), { cause: error });
      }
      throw new Error(`${this.name}: ${connection.explain(error)}`, { cause: error });
    }
  }

  async whenSettled(signal: AbortSignal): Promise<void> {
    for (let awaited; this.state === 'connecting' && awaited !== this.settled;)
      await unlessStopped((awaited = this.settled), signal);
  }

  /** For the model and the user alike. */
  describe(): string {
    const sayings: Record<McpState, string> = {
      connecting: 'is still connecting.',
      connected: 'is connected.',
      failed: 'is not connected.',
      needsSignIn: 'needs a sign-in, which /mcp offers.',
      disabled: 'is disabled.',
      untrusted: 'waits until this folder’s settings are trusted.',
      blocked: 'is not started.',
    };
    return `The MCP server ${this.name} ${sayings[this.state]} ${this.error ?? ''}`.trim();
  }

  close(): Promise<unknown> {
    this.attempt++;
    this.closed = Promise.allSettled([this.closed, this.connection?.close()]);
    this.connection = undefined;
    return this.closed;
  }

  private async open(attempt: number, ended: Promise<unknown>, signIn: boolean): Promise<void> {
    const { name, definition, variables } = this.entry;
    const { paths, secrets } = this.surroundings;
    const isCurrent = (): boolean => attempt === this.attempt;
    let connection: Connection | undefined;
    let catalog: Catalog | undefined;
    try {
      const [{ Connection }, inherited] = await Promise.all([import('./connection'), this.surroundings.env(), ended]);
      if (!isCurrent()) return;
      const env: NodeJS.ProcessEnv = { ...inherited, CLAUDE_PROJECT_DIR: paths.folder, ...variables };
      if (Number(env.MAX_MCP_OUTPUT_TOKENS) > 0)
        this.maxCharacters = Number(env.MAX_MCP_OUTPUT_TOKENS) * CHARACTERS_PER_TOKEN;
      this.warnings.clear();
      connection = this.connection = new Connection({
        ...{ name, env, secrets, cwd: paths.folder, roots: () => paths.roots },
        definition: expanded(definition!, env, (text) => this.warnings.add(text)),
        onStderr: (text) => isCurrent() && this.addStderr(text),
        onCatalog: (fresh) => {
          catalog = fresh;
          if (isCurrent() && this.state === 'connected') this.show('connected', { catalog });
        },
        onLost: (reason) => {
          if (!isCurrent()) return;
          this.giveUp('failed', reason);
          this.lost = true;
        },
      });
      if (signIn) {
        await connection.signIn((signInUrl) => isCurrent() && this.show('needsSignIn', { signInUrl }));
        if (isCurrent()) this.show('connecting');
      }
      await connection.open();
      if (isCurrent()) this.show('connected', { catalog });
    } catch (error) {
      if (!isCurrent()) return;
      const reason = connection?.explain(error) ?? messageOf(error);
      if (signIn) this.giveUp('needsSignIn', reason);
      else if (connection?.wantsSignIn(error)) this.giveUp('needsSignIn');
      else this.giveUp('failed', reason);
    }
  }

  private giveUp(state: McpState, error?: string): void {
    void this.close();
    this.show(state, { error });
  }

  private show(
    state: McpState,
    { error, catalog, signInUrl }: { error?: string; catalog?: Catalog; signInUrl?: string } = {},
  ): void {
    Object.assign(this, { state, error, catalog, signInUrl, lost: false });
    this.onChange();
  }

  /** Announces nothing, since a server may write without pause. `/mcp` asks while it is open. */
  private addStderr(text: string): void {
    this.stderr = (this.stderr + text).slice(-STDERR_CHARACTERS);
  }
}
