import { loadServers, type McpPlaces, type PluginServers } from '../../context/mcp/config';
import type { SettingsLoader } from '../../context/settings/loader';
import type { McpStatus } from '../../protocol/mcp';
import type { McpCommand } from '../../protocol/mcp-commands';
import { messageOf } from '../../protocol/wording';
import type { TrustStore } from '../../store/trust';
import { Server, type ServerSurroundings } from './server';

export interface McpOptions extends ServerSurroundings, Omit<McpPlaces, 'folder' | 'managedFolder'> {
  settings: SettingsLoader;
  trust: TrustStore;
  plugins: () => Promise<PluginServers[]>;
}

/** A window's servers. They run for as long as any conversation follows them. */
export class McpServers {
  all: Server[] = [];
  private problems: McpStatus['problems'] = [];
  private refusal?: string;
  private readonly followers = new Set<() => void>();
  private inTurn: Promise<unknown> = Promise.resolve();
  private ending: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: McpOptions) {}

  get status(): McpStatus {
    return { servers: this.all.map((server) => server.status), problems: this.problems, refusal: this.refusal };
  }

  named(name: string): Server {
    const server = this.all.find((each) => each.name === name);
    if (server) return server;
    const names = this.all.map((each) => each.name).join(', ') || 'none';
    throw new Error(`There is no MCP server named ${name}. There are: ${names}.`);
  }

  /** Gives the way to stop following. When the last follower does, the servers end. */
  follow(onChange: () => void): () => Promise<void> {
    this.followers.add(onChange);
    return async () => {
      if (!this.followers.delete(onChange) || this.followers.size > 0) return;
      await this.refresh();
      await this.ending;
    };
  }

  /** Reads the configuration, and starts and ends servers to match. It waits for no server. */
  refresh(): Promise<void> {
    return this.queue(() => this.match());
  }

  async handle(command: McpCommand): Promise<void> {
    await this.queue(async () => {
      if (command.type !== 'refreshServers')
        this.refusal = await this.carryOut(command).then(() => undefined, messageOf);
      await this.match();
    });
  }

  private get places(): McpPlaces {
    const { paths, settings } = this.options;
    return { ...this.options, folder: paths.roots[0], managedFolder: settings.managedFolder };
  }

  private queue(work: () => Promise<void>): Promise<void> {
    const done = this.inTurn.then(work);
    this.inTurn = done.catch(() => {});
    return done;
  }

  private async carryOut(command: Exclude<McpCommand, { type: 'refreshServers' }>): Promise<void> {
    const { addServer, removeServer, setDisabled } = await import('./saving');
    if (this.options.restricted()) throw new Error('Servers cannot be changed in Restricted Mode.');
    if (command.type === 'addServer') return addServer(command, this.places, this.options.trust);
    const { name, action } = command;
    const server = this.named(name);
    if (action === 'remove') await removeServer(server.entry, this.places);
    else if (action === 'disable' || action === 'enable') await setDisabled(name, action === 'disable', this.places);
    else if (action === 'signOut') await server.signOut();
    else server.connect({ signIn: action === 'signIn' });
  }

  private async match(): Promise<void> {
    const { entries, problems } = this.followers.size > 0 ? await this.load() : { entries: [], problems: [] };
    const before = this.all;
    this.problems = problems;
    this.all = entries.map(
      (entry) =>
        before.find((server) => JSON.stringify(server.entry) === JSON.stringify(entry)) ??
        new Server(entry, this.options, () => this.announce()),
    );
    const gone = before.filter((server) => !this.all.includes(server));
    this.ending = Promise.all([this.ending, ...gone.map((server) => server.close())]);
    for (const server of this.all) if (!before.includes(server)) server.connect({ after: this.ending });
    this.announce();
  }

  private async load(): ReturnType<typeof loadServers> {
    return loadServers(this.places, await this.options.settings.load(), await this.options.plugins());
  }

  private announce(): void {
    for (const follower of this.followers) follower();
  }
}
