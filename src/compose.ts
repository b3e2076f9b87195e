import { randomUUID } from 'node:crypto';
import os from 'node:os';
import path from 'node:path';
import { Conversation } from './agent/conversation';
import { PromptCommands, withExpansions } from './agent/expansion';
import { Gate } from './agent/gate';
import { contextGatherer } from './agent/gathering';
import { Journal } from './agent/journal';
import type { Model } from './agent/model/model';
import { mayAttach } from './agent/permissions/decide';
import { startingMode } from './agent/permissions/modes';
import { Permissions } from './agent/permissions/permissions';
import { PlanDesk } from './agent/permissions/plan';
import { PolicySource } from './agent/permissions/policy-source';
import { ProblemWatch } from './agent/problems/watch';
import { Prompts } from './agent/prompts';
import { Review } from './agent/review/review';
import { Checkpoints } from './agent/rewind/checkpoints';
import { recordFiles } from './agent/rewind/recording';
import type { Preferences } from './agent/state';
import { taskItems } from './agent/tasks';
import { Toolbox } from './agent/toolbox';
import { defaultTuning, type Tuning } from './agent/tuning';
import { userTools } from './agent/user-tools';
import { memoryFolder } from './context/memory';
import type { Values } from './context/settings/file';
import { SettingsLoader } from './context/settings/loader';
import type { Stage } from './protocol/changes';
import { DEFAULT_MODEL, modelInfo } from './protocol/models';
import { ConversationStore } from './store/conversations';
import { Library } from './store/library';
import { TrustStore } from './store/trust';
import { builtInTools } from './tools/built-in';
import { lspTool } from './tools/lsp/lsp';
import { openFileTool } from './tools/open-file';
import { undoTool } from './tools/undo';
import { planTools } from './tools/plan';
import { ChangeSet } from './workspace/change-set';
import type { Editor } from './workspace/editor';
import type { EditorSources } from './workspace/editor-sources';
import { commandEnvironment, withoutCredentials } from './workspace/environment';
import { currentBranch, isGitIgnored } from './workspace/git';
import type { LanguageServices } from './workspace/language';
import { isUntitled, Paths, realPath } from './workspace/paths';
import { Search } from './workspace/search';
import { Shell } from './workspace/shell';

/** What a way in supplies. */
export interface Host {
  roots: string[];
  env: NodeJS.ProcessEnv;
  /** Which wins where the login shell's environment and `env` differ. */
  preferredEnvironment: 'inherited' | 'login';
  /** Whether there is a person to ask. */
  interactive: boolean;
  /** False in Restricted Mode. */
  trusted: () => boolean;
  editor: Editor;
  language?: LanguageServices;
  sources?: EditorSources;
  model: Model;
  ripgrep: () => Promise<string>;
  saveBeforeCommands: () => boolean;
  /** The user's settings, where they differ from the defaults. */
  tuning?: () => Partial<Tuning>;
  /** Where an administrator's settings lie, if not in the system's usual place. */
  managedFolder?: string;
  /** Flags, in the shape of a settings file. */
  commandLine?: Values;
  /** How long a request waits for git and the file tree, if not the default. */
  contextWaitMs?: number;
}

const INTERACTIVE_PATIENCE_MS = 45 * 60_000;
const UNATTENDED_PATIENCE_MS = 16_000;

/** Wires the layers together. Every host starts here. */
export class Agent {
  readonly paths: Paths;
  readonly store: ConversationStore;
  readonly library: Library;
  readonly settings: SettingsLoader;
  readonly trust: TrustStore;
  private readonly policies: PolicySource;
  private readonly redlineHome: string;
  private readonly claudeHome: string;
  private readonly childEnv: NodeJS.ProcessEnv;
  private loginEnv?: Promise<NodeJS.ProcessEnv>;

  constructor(private readonly host: Host) {
    const home = (process.platform === 'win32' ? host.env.USERPROFILE : host.env.HOME) || os.homedir();
    this.paths = new Paths(host.roots, home);
    this.redlineHome = realPath(path.resolve(host.env.REDLINE_HOME || path.join(home, '.redline')));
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
    this.policies = new PolicySource({ settings, paths, claudeHome, redlineHome, restricted: () => !host.trusted() });
    this.childEnv = withoutCredentials(host.env);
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
    const policy = this.policies.policyOf(await this.settings.load());
    return (
      isUntitled(file) || (mayAttach(this.paths.resolve(file), policy) && !(await isGitIgnored(file, this.childEnv)))
    );
  }

  /** Opens a saved conversation, or a new one, which starts with `preferences`. */
  async open(id: string = randomUUID(), preferences: Partial<Preferences> = {}): Promise<Conversation> {
    const { host, paths, store } = this;
    await this.library.admit(id);
    const settings = await this.settings.load();
    const model = modelInfo(preferences.model ?? (host.env.ANTHROPIC_MODEL || settings.model) ?? DEFAULT_MODEL).id;
    const defaults = { mode: startingMode(settings, preferences.mode), model, effort: preferences.effort };
    const journal = new Journal(id, store.log(id), paths.folder, defaults);

    const { reviewed: files, unreviewed, versioned, fileWatch } = recordFiles(journal, host, paths, this.redlineHome);
    const changeSet = (stage: Stage): ChangeSet =>
      new ChangeSet(files, (file, change) => journal.record(journal.state.changeFact(stage, file, change)));
    const sets = { pending: changeSet('pending'), applied: changeSet('applied') };
    const outputFolder = store.outputFolder(id);
    const search = new Search(host.ripgrep, this.childEnv, sets.pending, files);
    const shell = new Shell(paths.folder, () => this.commandEnv(), outputFolder);
    const workspace = { paths, files, staged: sets.pending, search, shell };

    const prompts = new Prompts(journal);
    const branchOf = (file: string): string | undefined =>
      isUntitled(file) ? undefined : currentBranch(path.dirname(file));
    const mayQuote = (file: string): boolean => permissions.mayQuote(file);
    const { language } = host;
    const settled = (): Promise<void> => review.settled();
    const problems = language && new ProblemWatch({ journal, language, paths, mayQuote, settled });
    const review: Review = new Review({
      mayQuote,
      journal,
      sets,
      files: unreviewed,
      paths,
      branchOf,
      onDecided: () => prompts.reconsider(),
      beforeWriting: (changes) => problems?.beforeWriting(changes),
    });
    const checkpoints = new Checkpoints({ journal, review, sets, files: versioned, paths, host });
    const undo = undoTool(paths, (turns) => checkpoints.planUndo(turns));
    const { interactive } = host;
    const planFolder = store.planFolder(id);
    const places = { paths, claudeHome: this.claudeHome, env: this.childEnv, settings: this.settings, fileWatch };
    const permissions = new Permissions({
      journal,
      prompts,
      source: this.policies,
      trust: this.trust,
      readableFolders: [outputFolder],
      noteFolders: (current) => [planFolder, memoryFolder(current, places) ?? []].flat(),
    });
    const planDesk = new PlanDesk({ journal, prompts, permissions, files, folder: planFolder, interactive });
    const gathering = {
      ...places,
      journal,
      permissions,
      model: host.model,
      trusted: host.trusted,
      waitMs: host.contextWaitMs,
    };
    const commands = new PromptCommands(journal);
    const gatherContext = withExpansions(contextGatherer(gathering, [() => permissions.contextItems()]), commands, {
      ...gathering,
      workspace,
      sources: host.sources,
      interactive,
    });

    const conversation = new Conversation({
      journal,
      workspace,
      files,
      prompts,
      permissions,
      planDesk,
      review,
      checkpoints,
      problems,
      gatherContext,
      commands,
      reportFacts: { ...gathering, ripgrep: host.ripgrep, commandEnv: () => this.commandEnv() },
      fileWatch,
      mayQuote,
      gate: new Gate({
        journal,
        review,
        prompts,
        permissions,
        search,
        env: this.childEnv,
        model: host.model,
        interactive,
      }),
      toolbox: new Toolbox(
        [
          ...builtInTools(workspace),
          ...planTools(planDesk),
          ...userTools({ journal, prompts, workspace, interactive }),
          undo,
        ],
        journal,
      ),
      model: host.model,
      patienceMs: host.interactive ? INTERACTIVE_PATIENCE_MS : UNATTENDED_PATIENCE_MS,
      saveBeforeCommands: host.saveBeforeCommands,
      tuning: () => ({ ...defaultTuning(host.env, host.interactive), ...host.tuning?.() }),
    });
    if (language) conversation.toolbox.add([lspTool(workspace, language), openFileTool(workspace, language)]);
    await conversation.open();
    await permissions.refresh();
    return conversation;
  }

  private async commandEnv(): Promise<NodeJS.ProcessEnv> {
    this.loginEnv ??= commandEnvironment(this.host.env, this.host.preferredEnvironment);
    return withoutCredentials({ ...(await this.loginEnv), ...(await this.settings.load()).env });
  }
}
