import type { AgentDefinition } from '../../context/agents/agents';
import type { AgentCall, AgentItem } from '../../protocol/agents';
import type { ToolItem } from '../../protocol/items';
import { counted, messageOf, shortened } from '../../protocol/wording';
import type { AgentRecord } from '../../store/agents';
import type { Entry } from '../../store/entries';
import type { Workspace } from '../../workspace/workspace';
import type { Journal } from '../journal';
import { isAtCap, runTurn, type TurnOptions } from '../loop/turn';
import { systemPromptOf } from './prompt';

/** A subagent's own loop: its journal, tools, gate and shell, beside what it shares with the conversation. */
export interface Loop extends TurnOptions {
  workspace: Workspace;
  preloadSkills: (names: string[], signal: AbortSignal) => Promise<void>;
}

export interface Ending {
  state: Exclude<AgentItem['state'], 'running'>;
  report: string;
}

const MAX_SHOWN_CALLS = 50;
const MAX_SUBJECT_CHARACTERS = 300;
const MAX_REPORT_CHARACTERS = 60_000;

/** One run of a subagent, from a task or a message to its report. It keeps the agent's row up to date. */
export class Subagent {
  private readonly stopper = new AbortController();
  private readonly inbox: string[] = [];
  private journal?: Journal;
  private steps = 0;
  private capReached = false;
  private pausedBecause?: string;
  private lastWords = '';

  constructor(
    private readonly parent: TurnOptions,
    readonly record: AgentRecord,
    public item: AgentItem,
  ) {}

  get signal(): AbortSignal {
    return this.stopper.signal;
  }

  stop(): void {
    this.stopper.abort();
  }

  /** The text joins its next step. */
  tell(text: string): void {
    if (this.journal) this.journal.record({ type: 'note', text, wakes: true });
    else this.inbox.push(text);
  }

  /** What it was told after its last step. */
  get unread(): string[] {
    return this.inbox;
  }

  /** Never throws: a failure is part of the report. */
  async run(loop: Loop, definition: AgentDefinition, task: string): Promise<Ending> {
    const { journal, toolbox, workspace } = loop;
    const unsubscribe = this.parent.journal.onEntry((entry) => this.hearParent(entry));
    try {
      await this.openLog(journal);
      if (!journal.state.prefix) {
        journal.record({ type: 'prefix', system: systemPromptOf(definition), tools: toolbox.definitions() });
        if (definition.skills) await loop.preloadSkills(definition.skills, this.signal);
      }
      journal.onEntry((entry) => this.hearOwn(entry));
      journal.subscribe((event) => event.type === 'item' && event.item.kind === 'tool' && this.showCall(event.item));
      journal.record({ type: 'user', message: { text: task, attachments: [], chips: [] } });
      this.journal = journal;
      for (const text of this.inbox.splice(0)) this.tell(text);
      this.signal.throwIfAborted();
      await runTurn({ ...loop, pauses: () => this.pauses(definition) }, this.signal);
      return this.ending(this.pausedBecause ? 'stopped' : 'done', this.pausedBecause);
    } catch (error) {
      if (!this.signal.aborted) return this.ending('failed', `It failed: ${messageOf(error)}`);
      return this.ending('stopped', 'It was stopped before it finished. Do not start it again unasked.');
    } finally {
      this.journal = undefined;
      unsubscribe();
      journal.log.close();
      await workspace.shell.endStrays();
    }
  }

  private async openLog(journal: Journal): Promise<void> {
    if (!journal.log.exists) return journal.begin(this.item.description);
    journal.log.takeOver();
    await journal.load(false);
  }

  private ending(state: Ending['state'], why?: string): Ending {
    const words = shortened(this.lastWords, MAX_REPORT_CHARACTERS);
    if (!why) return { state, report: words || 'It ended without a report.' };
    return { state, report: words ? `${why}\n\nIts last words:\n${words}` : why };
  }

  private pauses({ maxTurns = Infinity }: AgentDefinition): boolean {
    if (this.capReached || isAtCap(this.parent)) this.pausedBecause = "It paused at the conversation's spending cap.";
    else if (this.steps >= maxTurns) this.pausedBecause = `It reached its limit of ${counted(maxTurns, 'step')}.`;
    return this.pausedBecause !== undefined;
  }

  private hearParent(entry: Entry): void {
    if (entry.type === 'capReached') this.capReached = true;
    if (entry.type !== 'note' || !entry.text) return;
    if (entry.paths?.some((path) => this.journal?.state.activity.touched.has(path)))
      this.journal?.record({ type: 'note', text: entry.text, refusal: entry.refusal });
  }

  private hearOwn(entry: Entry): void {
    if (entry.type !== 'assistant' && entry.type !== 'spent') return;
    this.parent.journal.record({ type: 'spent', purpose: `agent ${this.item.name}`, usage: entry.usage });
    this.show({ costUsd: this.item.costUsd + entry.usage.costUsd });
    if (entry.type === 'spent') return;
    this.steps++;
    const words = entry.content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
    this.lastWords = words.trim() || this.lastWords;
  }

  private showCall({ id, name, state, subject, brief, path, line }: ToolItem): void {
    if (state === 'waiting' && !subject) return;
    const { calls, callCount } = this.item;
    const call: AgentCall = { id, name, state, subject: shortened(subject, MAX_SUBJECT_CHARACTERS), brief, path, line };
    if (calls.some((each) => each.id === id)) this.show({ calls: calls.map((each) => (each.id === id ? call : each)) });
    else this.show({ calls: [...calls, call].slice(-MAX_SHOWN_CALLS), callCount: callCount + 1 });
  }

  private show(patch: Partial<AgentItem>): void {
    this.item = { ...this.item, ...patch };
    this.parent.journal.emit({ type: 'item', item: this.item });
  }
}
