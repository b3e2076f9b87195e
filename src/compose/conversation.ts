import path from 'node:path';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { Background } from '../agent/background';
import { Conversation, type ConversationParts } from '../agent/conversation';
import { PromptCommands, withExpansions } from '../agent/expansion';
import { contextGatherer, rehearseGathering } from '../agent/gathering';
import { JobDesk } from '../agent/jobs/desk';
import { Journal } from '../agent/journal';
import { appendedPromptItems } from '../agent/loop/turn';
import { McpLink } from '../agent/mcp';
import { ownEnvironment } from '../agent/model/environment';
import { withStandIn } from '../agent/model/stand-in';
import { Gate } from '../agent/permissions/gate';
import { startingMode } from '../agent/permissions/modes';
import { Permissions } from '../agent/permissions/permissions';
import { PlanDesk } from '../agent/permissions/plan';
import { ProblemWatch } from '../agent/problems/watch';
import { Prompts } from '../agent/prompts';
import { Review } from '../agent/review/review';
import { Checkpoints } from '../agent/rewind/checkpoints';
import type { Preferences } from '../agent/state';
import { taskItems } from '../agent/tasks';
import { Toolbox } from '../agent/toolbox';
import { defaultTuning } from '../agent/tuning';
import { userTools } from '../agent/user-tools';
import { searchThroughModel } from '../agent/web-search';
import { GitAnswers } from '../context/git/answers';
import { memoryFolder } from '../context/memory';
import type { Snapshot } from '../protocol/events';
import { DEFAULT_MODEL, modelInfo } from '../protocol/models';
import { lspTool } from '../tools/lsp/lsp';
import { openFileTool } from '../tools/open-file';
import { planTools } from '../tools/plan';
import { undoTool } from '../tools/undo';
import { webFetchTool } from '../tools/web/fetch';
import { webSearchTool } from '../tools/web/search';
import { currentBranch } from '../workspace/git';
import { isUntitled } from '../workspace/paths';
import { composeAgents } from './agents';
import { composeExtensions } from './extensions';
import { composeFiles } from './files';
import type { Shared } from './host';

const INTERACTIVE_PATIENCE_MS = 45 * 60_000;
const UNATTENDED_PATIENCE_MS = 16_000;

/** Wires one conversation, and loads it if it was saved. */
export async function openConversation(
  common: Shared,
  id: string,
  preferences: Partial<Preferences>,
  onGlimpse?: (snapshot: Snapshot) => void,
): Promise<Conversation> {
  const shared: Shared = { ...common, model: withStandIn(common.model, () => journal.state.preferences.model) };
  const { host, paths, store } = shared;
  const settings = await shared.settings.load();
  const model = modelInfo(
    preferences.model ?? (ownEnvironment(host.env, settings).ANTHROPIC_MODEL || settings.model) ?? DEFAULT_MODEL,
  ).id;
  const defaults = {
    mode: startingMode(settings, preferences.mode),
    model,
    effort: preferences.effort ?? settings.effort,
  };
  const journal = new Journal(id, store.log(id), paths.folder, defaults);
  // Whatever is wrong with the log, loading it will say.
  const glimpse = onGlimpse && (await journal.glimpse().catch(() => undefined));
  if (glimpse) onGlimpse(glimpse);

  const conversationFiles = composeFiles({ ...shared, commandEnv: () => extended.commandEnv() }, journal);
  const { reviewed: files, unreviewed, versioned, fileWatch, sets, workspace, outputFolder } = conversationFiles;
  const background = new Background(journal);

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
    onDecided() {
      prompts.reconsider();
      hooks.reviewMoved();
    },
    beforeWriting: (changes) => problems?.beforeWriting(changes),
  });
  const checkpoints = new Checkpoints({ journal, review, sets, files: versioned, paths, host });
  const undo = undoTool(paths, (turns) => checkpoints.planUndo(turns));
  const { interactive } = host;
  const planFolder = store.planFolder(id);
  const places = { paths, claudeHome: shared.claudeHome, env: shared.childEnv, settings: shared.settings, fileWatch };
  const permissions: Permissions = new Permissions({
    journal,
    prompts,
    source: shared.policies,
    trust: shared.trust,
    readableFolders: [outputFolder],
    extras: () => extras,
    noteFolders: (current) => [planFolder, memoryFolder(current, places) ?? []].flat(),
  });
  const planDesk = new PlanDesk({ journal, prompts, permissions, files, folder: planFolder, interactive });
  const git = new GitAnswers({ ...places, editor: host.editor, trusted: host.trusted });
  const gathering = {
    ...places,
    git,
    journal,
    permissions,
    model: shared.model,
    trusted: host.trusted,
    waitMs: host.contextWaitMs,
  };
  const extended = composeExtensions({
    shared,
    journal,
    paths,
    permissions,
    review,
    checkpoints,
    files,
    fileWatch,
    mayQuote,
    outputFolder,
    parent: () => parts,
  });
  const { hooks, skills, admission, extras } = extended;
  const agents = composeAgents({
    skills,
    shared,
    journal,
    files: conversationFiles,
    gathering,
    background,
    parent: () => parts,
  });
  const commands = new PromptCommands(journal);
  const mcp = new McpLink({ servers: shared.mcp, journal, outputFolder, interactive });
  const gatherContext = withExpansions(
    contextGatherer(gathering, [
      () => permissions.contextItems(),
      () => taskItems(journal),
      () => appendedPromptItems(parts),
      (request) => mcp.contextItems(request),
      ...agents.sources,
      () => skills.contextItems(journal),
    ]),
    commands,
    {
      ...gathering,
      workspace,
      sources: host.sources,
      interactive,
    },
  );

  const jobDesk = new JobDesk({
    journal,
    background,
    host,
    jobs: workspace.jobs,
    newWorkspace: () => conversationFiles.workspaceIn(journal.state.worktree),
    stopAgent: (name) => agents.team.stop(name),
  });

  let rehearsal: Promise<void> | undefined;
  const rehearse = async (): Promise<void> => {
    const steps = [
      () => rehearseGathering(gathering),
      () => parts.toolbox.definitions(),
      () => parts.tuning(),
      // A login shell may take seconds.
      () => host.trusted() && shared.commandEnv(),
    ];
    for (const step of steps) await letOthersRun().then<unknown>(step);
  };
  const parts: ConversationParts = {
    jobDesk,
    background,
    team: agents.team,
    hooks,
    admission,
    gatherAhead() {
      git.askAhead();
      // The message meets the same fault, and reports it.
      rehearsal ??= rehearse().catch(() => {});
    },
    rescan: () => extras.refresh(),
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
    mcp,
    commands,
    reportFacts: {
      ...gathering,
      mcp: shared.mcp,
      agents: agents.catalog,
      hasTool: (name) => parts.toolbox.has(name),
      extensions: shared.extensions,
      ripgrep: host.ripgrep,
      commandEnv: shared.commandEnv,
    },
    fileWatch,
    mayQuote,
    gate: new Gate({
      holdsUnscreened: () => admission.holdsUnscreened(),
      journal,
      review,
      prompts,
      permissions,
      search: workspace.search,
      env: shared.childEnv,
      canCheckpoint: (root, signal) => checkpoints.canRecord(root, signal),
      model: shared.model,
      interactive,
    }),
    toolbox: new Toolbox(
      [
        ...agents.tools,
        ...jobDesk.tools(),
        ...planTools(planDesk),
        ...userTools({ journal, prompts, workspace, interactive }),
        undo,
      ],
      journal,
    ),
    model: shared.model,
    patienceMs: host.interactive ? INTERACTIVE_PATIENCE_MS : UNATTENDED_PATIENCE_MS,
    saveBeforeCommands: host.saveBeforeCommands,
    tuning: () => ({ ...defaultTuning(host.env, host.interactive), ...host.tuning?.() }),
  };
  const conversation = new Conversation(parts);
  if (language) conversation.toolbox.add([lspTool(workspace, language), openFileTool(workspace, language)]);
  conversation.toolbox.add([webFetchTool, webSearchTool(searchThroughModel(parts))]);
  await conversation.open();
  void conversation.refreshModels();
  await permissions.refresh();
  mcp.start(parts.toolbox, commands);
  return conversation;
}
