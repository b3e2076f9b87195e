import type { HookEvent } from '../../context/hooks/hooks';
import { counted } from '../../protocol/wording';
import type { HookAnswer } from '../../tools/hooks/output';
import type { PreparedCall } from '../../tools/tool';
import { HookDispatcher, type CallFacts, type HookScope, type SharedHookParts } from './dispatcher';
import { EditHooks, type EditHookParts } from './edits';
import { HookedCall, type RunnableCall } from './hooked-call';

export interface HookParts extends SharedHookParts, Omit<EditHookParts, 'journal'> {}

const MAX_BLOCKED_STOPS = 8;
const IDLE_MS = 60_000;

/** The port through which the loop reaches hooks. Each agent has its own. No method throws, unless it is stopped. */
export class Hooks {
  /** Called after a decision of the review that `catchUp` has work for. */
  onDue?: () => void;
  private readonly dispatcher: HookDispatcher;
  private readonly edits: EditHooks;
  private readonly greeted = new Set<string>();
  private source?: 'startup' | 'resume';
  private blockedStops = 0;
  private idleTimer?: NodeJS.Timeout;

  constructor(
    private readonly parts: HookParts,
    private readonly scope: HookScope,
    edits?: EditHooks,
  ) {
    this.dispatcher = new HookDispatcher(parts, scope);
    this.edits = edits ?? new EditHooks({ ...parts, journal: parts.root }, this.dispatcher);
    if (scope.agent) return;
    this.announcePrompts();
    // A rewind to the very start takes away what the start hooks said.
    scope.journal.subscribe(({ type }) => type === 'snapshot' && !scope.journal.state.prefix && this.greeted.clear());
  }

  /** A hook has asked for the turn to end. */
  get halted(): boolean {
    return this.dispatcher.halted;
  }

  get areDue(): boolean {
    return this.edits.areDue || this.stopIsDue;
  }

  forAgent(scope: Required<HookScope>): Hooks {
    return new Hooks(this.parts, scope, this.edits);
  }

  async startTurn(signal: AbortSignal): Promise<void> {
    clearTimeout(this.idleTimer);
    this.dispatcher.halted = false;
    await this.greet(signal);
  }

  /** Start hooks wait for the first message, or for trust, and then run once. Gives their reason to halt, if any. */
  private async greet(signal: AbortSignal): Promise<string | undefined> {
    const { journal, agent } = this.scope;
    const source = (this.source ??= journal.state.prefix ? 'resume' : 'startup');
    const found = await this.dispatcher.find(agent ? 'SubagentStart' : 'SessionStart', agent?.type ?? source);
    const hooks = found.filter(({ key }) => !this.greeted.has(key));
    for (const { key } of hooks) this.greeted.add(key);
    const fields = agent ? {} : { source, model: journal.state.preferences.model };
    const answer = await this.dispatcher.fire(hooks, fields, signal);
    this.showObjection(answer);
    return answer.halt;
  }

  /** Gives the reason to discard the message, if there is one. */
  async objectionTo(prompt: string, signal: AbortSignal): Promise<string | undefined> {
    this.blockedStops = 0;
    const { halted } = this;
    // A message's hooks, and the commands of its skill, count on what the start hooks have set up.
    const haltAtStart = await this.greet(signal);
    const hooks = haltAtStart ? [] : await this.dispatcher.find('UserPromptSubmit');
    const { objection, halt, context } = await this.dispatcher.ask(hooks, { prompt }, signal);
    if (context && !objection && !halt) this.dispatcher.tell('UserPromptSubmit', context);
    // What it halts is this message, not a turn that is under way.
    this.dispatcher.halted = halted;
    return haltAtStart ?? objection ?? halt;
  }

  around(call: RunnableCall, prepare: (input: unknown) => Promise<PreparedCall>, signal: AbortSignal): HookedCall {
    const { dispatcher, edits } = this;
    return new HookedCall(call, { dispatcher, edits, paths: this.parts.paths, prepare, signal });
  }

  async wouldScreen(call: CallFacts): Promise<boolean> {
    return (await this.dispatcher.find('PreToolUse', call)).length > 0;
  }

  beforeRequest(signal: AbortSignal): Promise<void> {
    return this.edits.settle(signal);
  }

  /** Whether the agent, which means to stop, has to go on. */
  async sendsBack(signal: AbortSignal): Promise<boolean> {
    const { journal, agent } = this.scope;
    await this.edits.settle(signal);
    const event = agent ? 'SubagentStop' : 'Stop';
    const hooks = await this.dispatcher.find(event, agent?.type);
    const pending = agent ? 0 : this.parts.review.pendingPaths().length;
    if (pending > 0) {
      this.notify('permission_prompt', `Redline has ${counted(pending, 'file')} for you to review`);
      if (hooks.length > 0) journal.record({ type: 'stopHooksOwed', owed: true });
      if (hooks.length > 0) journal.flash('info', 'Your Stop hooks run when the review is done.');
      return false;
    }
    if (hooks.length === 0) return this.rests();
    const last = journal.state.history.messages.findLast(({ role }) => role === 'assistant')?.content ?? [];
    const fields = {
      stop_hook_active: this.blockedStops > 0,
      last_assistant_message: last.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n'),
      ...(agent && { agent_transcript_path: journal.log.file }),
    };
    const { objection, halt, context } = await this.dispatcher.fire(hooks, fields, signal);
    if (halt || !(objection ?? context)) return this.rests();
    if (this.blockedStops++ >= MAX_BLOCKED_STOPS) {
      this.parts.root.notify(
        'warning',
        `A ${event} hook has sent the agent back ${MAX_BLOCKED_STOPS} times. It stops.`,
      );
      return this.rests();
    }
    if (objection) this.dispatcher.tell(event, objection);
    this.parts.root.notify('info', `A ${event} hook sent the agent back: ${objection ?? context}`);
    return true;
  }

  reviewMoved(): void {
    if (this.areDue) this.onDue?.();
  }

  /** Between turns, runs what has waited for the review. Says whether the agent has to go on. */
  async catchUp(signal: AbortSignal): Promise<boolean> {
    this.dispatcher.halted = false;
    await this.edits.settle(signal);
    if (!this.stopIsDue) return false;
    this.scope.journal.record({ type: 'stopHooksOwed', owed: false });
    return !this.halted && this.sendsBack(signal);
  }

  /** Gives the reason not to compact, if there is one. */
  async beforeCompaction(trigger: string, focus: string | undefined, signal: AbortSignal): Promise<string | undefined> {
    return (await this.fire('PreCompact', trigger, { trigger, custom_instructions: focus ?? '' }, signal)).objection;
  }

  async afterCompaction(trigger: string, summary: string, signal: AbortSignal): Promise<void> {
    this.showObjection(await this.fire('PostCompact', trigger, { trigger, compact_summary: summary }, signal));
    if (!this.scope.agent)
      this.showObjection(await this.fire('SessionStart', 'compact', { source: 'compact' }, signal));
  }

  async close(): Promise<void> {
    clearTimeout(this.idleTimer);
    const hooks = this.source ? await this.dispatcher.find('SessionEnd', 'other') : [];
    this.source = undefined;
    this.showObjection(await this.dispatcher.ask(hooks, { reason: 'other' }, new AbortController().signal));
    await this.parts.firing.close();
  }

  private get stopIsDue(): boolean {
    return this.scope.journal.state.hooks.stopOwed && this.parts.review.pendingPaths().length === 0;
  }

  private async fire(event: HookEvent, subject: string, fields: object, signal: AbortSignal): Promise<HookAnswer> {
    return this.dispatcher.fire(await this.dispatcher.find(event, subject), fields, signal);
  }

  private rests(): false {
    this.blockedStops = 0;
    if (this.scope.agent) return false;
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => this.notify('idle_prompt', 'Redline is waiting for you'), IDLE_MS).unref();
    return false;
  }

  private announcePrompts(): void {
    let shown: string[] = [];
    this.scope.journal.subscribe((event) => {
      const prompts = event.type === 'status' && event.patch.prompts;
      if (!prompts) return;
      for (const prompt of prompts.filter(({ id }) => !shown.includes(id))) {
        const wanted = prompt.kind === 'call' ? `permission to use ${prompt.tool}` : 'answer';
        this.notify('permission_prompt', `Redline needs your ${wanted}`);
      }
      shown = prompts.map(({ id }) => id);
    });
  }

  private notify(type: string, message: string): void {
    const fields = { notification_type: type, message, title: 'Redline' };
    this.parts.firing.inBackground((signal) => this.fire('Notification', type, fields, signal));
  }

  /** For an event that nothing can block. */
  private showObjection({ objection }: HookAnswer): void {
    if (objection) this.parts.root.notify('warning', `A hook reports: ${objection}`);
  }
}
