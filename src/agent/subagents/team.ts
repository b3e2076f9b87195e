import { randomUUID } from 'node:crypto';
import type { AgentCatalog, AgentDefinition } from '../../context/agents/agents';
import { DEFAULT_AGENT } from '../../context/agents/built-in';
import { tagged } from '../../context/tags';
import { agentItemId, callIdOf, type AgentItem } from '../../protocol/agents';
import { modelInfo } from '../../protocol/models';
import { messageOf, shortened } from '../../protocol/wording';
import type { AgentRecord, KnownAgent } from '../../store/agents';
import type { Entry } from '../../store/entries';
import { MAIN_AGENT, type Delegation, type Messaging, type Task } from '../../tools/agents';
import type { ToolOutcome } from '../../tools/tool';
import type { Background } from '../background';
import type { TurnOptions } from '../loop/turn';
import { Subagent, type Ending, type Loop } from './subagent';
import type { WorktreeDesk } from './worktree-desk';

export interface TeamOptions {
  /** The conversation's own loop. */
  parent: () => TurnOptions;
  background: Background;
  worktrees: WorktreeDesk;
  catalog: () => Promise<AgentCatalog>;
  composeLoop: (agent: KnownAgent, definition: AgentDefinition) => Loop;
  /** For an agent that names no model. */
  defaultModel?: string;
}

const MAX_RUNNING = 10;
const DEEDS = { done: 'has finished', failed: 'failed', stopped: 'stopped' };

/** A conversation's subagents. */
export class Team {
  /** Hears each fact that a subagent logs, with the id of the call that started it. */
  onEntry?: (entry: Entry, callId: string) => void;
  private readonly running = new Map<string, Subagent>();

  constructor(private readonly options: TeamOptions) {}

  /** The caller takes `access` through the gate, and then runs it. */
  async delegate(task: Task): Promise<Delegation> {
    const definition = await this.definitionOf(task.type || DEFAULT_AGENT);
    const isolated = Boolean(task.isolated || definition.isolated);
    return {
      access: { ruleSubject: definition.name, opaque: isolated, isolated },
      run: ({ signal, callId }) => this.start({ ...task, isolated }, definition, callId ?? randomUUID(), signal),
    };
  }

  stop(name: string): void {
    this.running.get(name)?.stop();
  }

  messagingOf(from: string): Messaging {
    return { send: (to, message) => this.send(from, to, message), list: () => this.list() };
  }

  private async definitionOf(type: string): Promise<AgentDefinition> {
    const { agents } = await this.options.catalog();
    const found =
      agents.find(({ name }) => name === type) ?? agents.find(({ name }) => name.toLowerCase() === type.toLowerCase());
    if (found) return found;
    throw new Error(`There is no agent type "${type}". Use one of: ${agents.map(({ name }) => name).join(', ')}.`);
  }

  private async start(
    task: Task,
    definition: AgentDefinition,
    callId: string,
    signal: AbortSignal,
  ): Promise<ToolOutcome> {
    signal.throwIfAborted();
    const { preferences, worktree } = this.options.parent().journal.state;
    const id = randomUUID().slice(-12);
    const model = [task.model, definition.model, this.options.defaultModel].find(Boolean) ?? 'inherit';
    const record: AgentRecord = {
      id,
      type: definition.name,
      effort: task.effort ?? definition.effort ?? preferences.effort,
      worktree: task.isolated ? `agent-${id}` : worktree,
      isolated: Boolean(task.isolated),
    };
    const item: AgentItem = {
      kind: 'agent',
      id: agentItemId(callId),
      name: this.freeName(task.name ?? definition.name),
      description: shortened(task.description, 200),
      model: model === 'inherit' ? preferences.model : modelInfo(model).id,
      state: 'running',
      background: task.background ?? definition.background ?? false,
      calls: [],
      callCount: 0,
      costUsd: 0,
      text: '',
    };
    if (item.background) {
      this.runInBackground({ record, item }, definition, task.prompt);
      return { content: `${item.name} is running in the background. Its report will come by itself.` };
    }
    const ending = await this.run(this.enlist({ record, item }), definition, task.prompt, signal);
    signal.throwIfAborted();
    return { content: reportOf(item.name, ending), shown: '', failed: ending.state === 'failed' };
  }

  private freeName(wanted: string): string {
    const { agents } = this.options.parent().journal.state;
    let name = wanted;
    for (let count = 2; agents.has(name) || name === MAIN_AGENT; count++) name = `${wanted}-${count}`;
    return name;
  }

  /** Takes a place and the name at once, since several agents start together. */
  private enlist({ record, item }: KnownAgent): Subagent {
    if (this.running.size >= MAX_RUNNING) throw new Error(`${MAX_RUNNING} agents are running. Wait for one to end.`);
    const parent = this.options.parent();
    parent.journal.record({ type: 'agent', record, item });
    const agent = new Subagent(parent, record, item);
    this.running.set(item.name, agent);
    this.publish();
    return agent;
  }

  private runInBackground(known: KnownAgent, definition: AgentDefinition, task: string): void {
    const { background } = this.options;
    const agent = this.enlist(known);
    const { name, description } = known.item;
    const work = this.run(agent, definition, task, background.signal).then(async (ending) => {
      const news = { text: reportOf(name, ending), notice: `${name} ${DEEDS[ending.state]}: ${description}` };
      // Whoever stops an agent does not want a turn for it.
      background.tell({ ...news, quiet: agent.signal.aborted });
      // With no turn to end, nothing else would show what it applied.
      const { journal, checkpoints } = this.options.parent();
      if (!journal.view.status.working) await checkpoints.showNetDiff();
    });
    background.hold(work);
  }

  private async run(agent: Subagent, definition: AgentDefinition, task: string, signal: AbortSignal): Promise<Ending> {
    const { record } = agent;
    const stop = (): void => agent.stop();
    signal.addEventListener('abort', stop);
    if (signal.aborted) stop();
    const ending = await this.work(agent, definition, task).catch((error: unknown): Ending => ({
      state: 'failed',
      report: `It failed: ${messageOf(error)}`,
    }));
    signal.removeEventListener('abort', stop);
    if (agent.unread.length > 0) ending.report += '\n\nA message came too late for it. Send it again if it matters.';
    this.running.delete(agent.item.name);
    this.publish();
    const { journal } = this.options.parent();
    const item = { ...agent.item, state: ending.state, text: ending.report };
    if (journal.log.isWriter) journal.record({ type: 'agent', record, item });
    else journal.emit({ type: 'item', item });
    return ending;
  }

  private async work(agent: Subagent, definition: AgentDefinition, task: string): Promise<Ending> {
    const { worktrees, composeLoop } = this.options;
    const { worktree, isolated } = agent.record;
    if (worktree) await worktrees.ensure(worktree);
    const loop = composeLoop(agent, definition);
    loop.journal.onEntry((entry) => this.onEntry?.(entry, callIdOf(agent.item)));
    const ending = await agent.run(loop, definition, task);
    if (!worktree || !isolated) return ending;
    const outcome = await worktrees.finish(worktree, { bringBack: ending.state === 'done', remove: true });
    return { ...ending, report: `${ending.report}\n\n${outcome}` };
  }

  private async send(from: string, to: string, message: string): Promise<string> {
    const { background, parent } = this.options;
    const text = tagged('agent-message', message, { from });
    if (to === from) throw new Error('That is you.');
    if (to === MAIN_AGENT) {
      background.tell({ text, notice: `${from} says: ${shortened(message, 300)}` });
      return 'Sent.';
    }
    const known = parent().journal.state.agents.get(to);
    if (!known) throw new Error(`There is no agent named "${to}".\n${this.list()}`);
    const definition = await this.definitionOf(known.record.type);
    const running = this.running.get(to);
    if (running) {
      running.tell(text);
      return 'Sent. It reads the message at its next step.';
    }
    // Otherwise a read-only agent could have another write for it, and two could wake each other without end.
    if (from !== MAIN_AGENT) throw new Error(`${to} has ended, and only ${MAIN_AGENT} can start it again.`);
    const item: AgentItem = { ...known.item, state: 'running', background: true, text: '' };
    this.runInBackground({ record: known.record, item }, definition, text);
    return `${to} goes on in the background. Its report will come by itself.`;
  }

  private list(): string {
    const lines = [...this.options.parent().journal.state.agents.values()].map(({ record, item }) => {
      const state = item.state === 'running' && !this.running.has(item.name) ? 'stopped' : item.state;
      return `${item.name} (${record.type}, ${state}): ${item.description}`;
    });
    return lines.join('\n') || 'No agent has been started.';
  }

  private publish(): void {
    this.options.parent().journal.setStatus({ runningAgents: [...this.running.values()].map(({ item }) => item.id) });
  }
}

function reportOf(name: string, { state, report }: Ending): string {
  return tagged('agent-report', report, { from: name, state });
}
