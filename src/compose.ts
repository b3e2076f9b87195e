import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { Conversation } from './agent/conversation';
import { Providers } from './agent/model/providers';
import { Routes } from './agent/model/routes';
import { mayAttach } from './agent/permissions/decide';
import { PolicySource } from './agent/permissions/policy-source';
import type { Preferences } from './agent/state';
import { openConversation } from './compose/conversation';
import type { Host } from './compose/host';
import { Extensions } from './context/extensions';
import { SettingsLoader } from './context/settings/loader';
import type { Snapshot } from './protocol/events';
import { ConversationStore } from './store/conversations';
import { redlineHomeIn, userHome } from './store/home';
import { Library } from './store/library';
import { TrustStore } from './store/trust';
import { secretFiles } from './tools/mcp/secrets';
import { McpServers } from './tools/mcp/servers';
import { ShadowGit } from './workspace/checkpoints/shadow-git';
import { commandEnvironment, withoutCredentials } from './workspace/environment';
import { isGitIgnored } from './workspace/git';
import { isUntitled, Paths, realPath } from './workspace/paths';

export type { Host };

/** Wires the layers together. Every host starts here. */
export class Agent {
  readonly paths: Paths;
  readonly store: ConversationStore;
  readonly library: Library;
  readonly settings: SettingsLoader;
  readonly trust: TrustStore;
  readonly mcp: McpServers;
  readonly model: Providers;
  private readonly policies: PolicySource;
  private readonly extensions: Extensions;
  private readonly redlineHome: string;
  private readonly claudeHome: string;
  private readonly childEnv: NodeJS.ProcessEnv;
  private loginEnv?: Promise<NodeJS.ProcessEnv>;

  constructor(private readonly host: Host) {
    const home = userHome(host.env);
    this.paths = new Paths(host.roots, home);
    this.redlineHome = realPath(redlineHomeIn(host.env));
    this.store = new ConversationStore(this.redlineHome);
    this.claudeHome = path.resolve(host.env.CLAUDE_CONFIG_DIR || path.join(home, '.claude'));
    this.library = new Library(this.store, this.paths, this.claudeHome);
    this.trust = new TrustStore(this.redlineHome, this.paths.folder);
    this.settings = new SettingsLoader({
      claudeHome: this.claudeHome,
      projectFolder: this.paths.roots[0],
      managedFolder: host.managedFolder,
      commandLine: host.commandLine,
      trust: this.trust,
      restricted: () => !host.trusted(),
    });
    const { settings, paths, claudeHome, redlineHome } = this;
    this.model = new Providers(new Routes(host.env, () => settings.load(), host.choices), host.howToConnect);
    this.policies = new PolicySource({ settings, paths, claudeHome, redlineHome, restricted: () => !host.trusted() });
    this.extensions = new Extensions({
      settings,
      paths,
      claudeHome,
      trust: this.trust,
      restricted: () => !host.trusted(),
    });
    this.childEnv = withoutCredentials(host.env);
    this.mcp = new McpServers({
      settings,
      paths,
      trust: this.trust,
      userFile: path.resolve(host.env.CLAUDE_CONFIG_DIR || home, '.claude.json'),
      flags: host.mcpFlags,
      secrets: host.secrets ?? secretFiles(redlineHome),
      env: () => this.commandEnv(),
      plugins: async () =>
        (await this.extensions.load()).plugins.flatMap(({ name, servers, variables }) =>
          servers.map((each) => ({ ...each, plugin: name, variables })),
        ),
      restricted: () => !host.trusted(),
    });
  }

  /** Where the `@` menu looks. */
  get findable(): Pick<Host, 'ripgrep' | 'sources' | 'env'> & { paths: Paths } {
    return { paths: this.paths, ripgrep: this.host.ripgrep, sources: this.host.sources, env: this.childEnv };
  }

  ripgrep(): Promise<string> {
    return this.host.ripgrep();
  }

  /** Whether a file may go with a message merely because it is open. */
  async mayAttach(file: string): Promise<boolean> {
    return isUntitled(file) || (!(await this.isGuarded(file)) && !(await isGitIgnored(file, this.childEnv)));
  }

  /** The file may hold secrets, or a rule guards it, so its text is withheld even if the user attaches it. */
  async isGuarded(file: string): Promise<boolean> {
    return !mayAttach(this.paths.resolve(file), this.policies.policyOf(await this.settings.load()));
  }

  /** Frees the checkpoints that nothing needs: now, if a conversation in `folder` was deleted, or else once a day. */
  async pruneCheckpoints(folder?: string): Promise<void> {
    const { pruneAfterDeleting, pruneDaily } = await import('./workspace/checkpoints/pruning');
    const git = new ShadowGit(this.redlineHome, this.host.env);
    const pruning = { git, store: this.store, ripgrep: this.host.ripgrep };
    await (folder === undefined ? pruneDaily(pruning) : pruneAfterDeleting(pruning, folder));
  }

  /** Opens a saved conversation, or a new one, which starts with `preferences`. Of a long one, the end comes early. */
  async open(
    id: string = randomUUID(),
    preferences: Partial<Preferences> = {},
    onGlimpse?: (snapshot: Snapshot) => void,
  ): Promise<Conversation> {
    await this.library.admit(id);
    const { host, paths, store, settings, trust, policies, redlineHome, claudeHome, childEnv } = this;
    const shared = { host, paths, store, settings, trust, policies, redlineHome, claudeHome, childEnv };
    return openConversation(
      { ...shared, model: this.model, mcp: this.mcp, extensions: this.extensions, commandEnv: () => this.commandEnv() },
      id,
      preferences,
      onGlimpse,
    );
  }

  private async commandEnv(): Promise<NodeJS.ProcessEnv> {
    this.loginEnv ??= commandEnvironment(this.host.env, this.host.preferredEnvironment);
    return withoutCredentials({ ...(await this.loginEnv), ...(await this.settings.load()).env });
  }
}
