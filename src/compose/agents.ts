import type { Background } from '../agent/background';
import type { ConversationParts } from '../agent/conversation';
import { contextGatherer, type GatheringOptions } from '../agent/gathering';
import { Journal } from '../agent/journal';
import type { Skills } from '../agent/skills/skills';
import type { Loop } from '../agent/subagents/subagent';
import { Team } from '../agent/subagents/team';
import { hasTool, lookingOnly } from '../agent/subagents/tools';
import { WorktreeDesk } from '../agent/subagents/worktree-desk';
import {
  agentItems,
  loadAgents,
  type AgentCatalog,
  type AgentDefinition,
  type AgentRoot,
} from '../context/agents/agents';
import { instructionSource } from '../context/instructions/instructions';
import { afterUserOnly, type ContextSource } from '../context/source';
import { surroundingsItems } from '../context/surroundings';
import type { KnownAgent } from '../store/agents';
import { agentTool, MAIN_AGENT, messagingTools } from '../tools/agents';
import { builtInTools } from '../tools/built-in';
import type { Tool } from '../tools/tool';
import { relocatable, worktreeTools } from '../tools/worktrees';
import type { Workspace } from '../workspace/workspace';
import type { ConversationFiles } from './files';
import type { Shared } from './host';

export interface AgentsWiring {
  shared: Shared;
  journal: Journal;
  files: ConversationFiles;
  gathering: GatheringOptions;
  background: Background;
  skills: Skills;
  /** The conversation's own loop, which is composed after this. */
  parent: () => ConversationParts;
}

export interface Agents {
  team: Team;
  catalog: () => Promise<AgentCatalog>;
  /** The file and shell tools, which follow the conversation into a worktree, and those for agents and worktrees. */
  tools: Tool[];
  sources: ContextSource[];
}

/** Subagents and worktrees. */
export function composeAgents(wiring: AgentsWiring): Agents {
  const { shared, journal, files, background, parent } = wiring;
  const { host, paths, claudeHome } = shared;
  const { workspace } = files;
  const { interactive, trusted } = host;
  const { managedFolder } = shared.settings;
  const extraRoots = async (): Promise<AgentRoot[]> =>
    (await shared.extensions.load()).plugins.flatMap(({ name, agents, variables }) =>
      agents.map((path) => ({ path, prefix: name, variables })),
    );
  const catalog = (): Promise<AgentCatalog> =>
    loadAgents({ paths, claudeHome, managedFolder, trusted, trust: shared.trust, extraRoots });
  const worktrees = new WorktreeDesk({ journal, parent, workspace, background, env: shared.childEnv, interactive });
  const team: Team = new Team({
    parent,
    background,
    worktrees,
    catalog,
    composeLoop: (agent, definition) => composeLoop(wiring, team, agent, definition),
    defaultModel: host.env.CLAUDE_CODE_SUBAGENT_MODEL,
  });

  let entered: { name: string; workspace: Workspace; tools: Tool[] } | undefined;
  const toolsOfWorktree = (): Tool[] | undefined => {
    const name = worktrees.current();
    if (!name) return undefined;
    if (entered?.name !== name) {
      const there = files.workspaceIn(name);
      entered = { name, workspace: there, tools: builtInTools(there) };
    }
    return entered.tools;
  };
  journal.onEntry(
    ({ type }) => (type === 'turnEnded' || type === 'worktree') && void entered?.workspace.shell.endStrays(),
  );
  return {
    team,
    catalog,
    tools: [
      ...relocatable(builtInTools(workspace), toolsOfWorktree),
      agentTool((task) => team.delegate(task)),
      ...messagingTools(team.messagingOf(MAIN_AGENT)),
      ...worktreeTools(worktrees, paths),
    ],
    sources: [afterUserOnly(async ({ sent }) => agentItems(await catalog(), sent)), () => worktrees.contextItems()],
  };
}

/** What is not named here, the review and the checkpoints above all, is the conversation's. */
function composeLoop(
  wiring: AgentsWiring,
  team: Team,
  { record, item }: KnownAgent,
  definition: AgentDefinition,
): Loop {
  const { shared, files, gathering, skills } = wiring;
  const parent = wiring.parent();
  const log = shared.store.agentLog(parent.journal.id, record.id);
  const preferences = { mode: parent.journal.state.preferences.mode, model: item.model, effort: record.effort };
  const journal = new Journal(record.id, log, shared.paths.folder, preferences);
  const workspace = files.workspaceIn(record.worktree);
  const own = [...builtInTools(workspace), ...messagingTools(team.messagingOf(item.name)), skills.tool(() => loop)];
  const toolbox = parent.toolbox.narrowed(
    ({ name }) => hasTool(definition, name, record.worktree !== undefined),
    journal,
    (inherited) => {
      const tool = own.find(({ name }) => name === inherited.name) ?? inherited;
      return definition.readOnly ? lookingOnly(tool) : tool;
    },
  );
  const agent = { id: record.id, type: definition.name, hooks: definition.hooks ?? [] };
  const loop: Loop = {
    ...parent,
    journal,
    workspace,
    toolbox,
    problems: undefined,
    admission: undefined,
    preloadSkills: (names, signal) => skills.preload(names, loop, signal),
    hooks: parent.hooks.forAgent({ journal, agent, directory: () => workspace.shell.directory }),
    gate: parent.gate.forAgent({ name: item.name, journal, worktree: record.worktree }),
    gatherContext: contextGatherer({ ...gathering, journal }, [], (places) => [
      ...(definition.omitsInstructions ? [] : [instructionSource(places)]),
      () => surroundingsItems(workspace.paths),
      () => (hasTool(definition, 'Skill', false) ? skills.contextItems(journal) : []),
    ]),
    // Nobody pauses between a subagent's steps to think, so the dearer cache would not pay.
    tuning: () => ({ ...parent.tuning(), cacheLifetime: '5m' }),
  };
  return loop;
}
