import { setMaxListeners } from 'node:events';
import { messageOf } from '../../protocol/wording';
import { compact } from '../compaction/compact';
import type { ConversationParts } from '../conversation';
import { pausesAtCap, runTurn } from './turn';

/** Decides when a turn starts, for a message, for news or for a hook, and sees that only one runs. */
export class Scheduler {
  private running?: { stopper: AbortController; finished: Promise<void> };
  private closed = false;

  constructor(private readonly parts: ConversationParts) {
    parts.background.onNews = () => this.wake();
    parts.hooks.onDue = () => this.catchUpOnHooks();
  }

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  stop(): void {
    this.running?.stopper.abort();
  }

  async whenIdle(): Promise<void> {
    const { background } = this.parts;
    while (this.running || background.isBusy) await (this.running?.finished ?? background.settled());
  }

  async close(): Promise<void> {
    this.closed = this.parts.admission.closing = true;
    this.parts.background.close();
    this.stop();
    await this.whenIdle();
  }

  startTurn(afterStop = false): void {
    const { journal, gate, admission } = this.parts;
    this.start(async (signal) => {
      await this.parts.rescan();
      const { turnOpen, queue, later } = journal.state;
      const [waiting] = later;
      if (waiting && queue.size === 0 && (afterStop || !turnOpen)) {
        await admission.screen(signal, new Map([waiting]));
        if (!later.has(waiting[0])) return;
        journal.record({ type: 'user', queuedId: waiting[0], message: waiting[1] });
      } else if (queue.size > 0) {
        await admission.screen(signal);
        if (queue.size === 0) return;
      }
      gate.startTurn();
      await this.parts.checkpoints.startTurn();
      return runTurn(this.parts, signal);
    });
  }

  /** A turn for news. One that was cut short is left for the user to take up. */
  private wake(): void {
    const { hasNews, turnOpen, ended } = this.parts.journal.state;
    if (!hasNews || turnOpen || ended || this.parts.checkpoints.isRewinding) return;
    this.start((signal) => this.runUnasked(signal));
  }

  /** Runs the hooks that waited for a review which ended between turns. */
  private catchUpOnHooks(): void {
    const { hooks } = this.parts;
    if (!hooks.areDue || this.parts.checkpoints.isRewinding) return;
    this.start(async (signal) => {
      if (await hooks.catchUp(signal)) await this.runUnasked(signal);
    });
  }

  private async runUnasked(signal: AbortSignal): Promise<void> {
    this.parts.journal.record({ type: 'woke' });
    this.parts.gate.startTurn();
    if (!pausesAtCap(this.parts)) await runTurn(this.parts, signal);
  }

  compact(focus: string | undefined): void {
    if (this.running) throw new Error('Wait for the turn to end, or stop it, and then compact.');
    if (!this.parts.journal.state.prefix) throw new Error('There is nothing to compact yet.');
    this.start((signal) => compact(this.parts, { focus, manual: true }, signal), false);
  }

  private start(work: (signal: AbortSignal) => Promise<void>, isTurn = true): void {
    if (this.running || this.closed) return;
    this.parts.checkpoints.assertNotRewinding();
    const stopper = new AbortController();
    // Ten calls side by side pass the number at which Node warns of a leak.
    setMaxListeners(100, stopper.signal);
    this.parts.journal.setStatus({ working: true });
    this.running = { stopper, finished: this.runToEnd(work, stopper.signal, isTurn) };
  }

  private async runToEnd(
    work: (signal: AbortSignal) => Promise<void>,
    signal: AbortSignal,
    isTurn: boolean,
  ): Promise<void> {
    const { journal, workspace } = this.parts;
    let failed = false;
    try {
      await work(signal);
    } catch (error) {
      failed = !signal.aborted;
      if (failed) journal.notify('error', messageOf(error));
      else if (!this.closed) journal.notify('info', 'Stopped.');
    }
    await workspace.shell.endStrays();
    const report = (error: unknown): void => journal.flash('error', messageOf(error));
    await this.parts.checkpoints.showNetDiff().catch(report);
    await this.parts.review.refresh().catch(report);
    this.running = undefined;
    // After an error, or at the spending cap, what is queued waits for Continue.
    const { queue, readOnly } = journal.view.status;
    const isQueueDue = !isTurn && queue.length > 0;
    const mayGoOn = !failed && !readOnly && (signal.aborted || !journal.state.turnOpen || isQueueDue);
    if (queue.length > 0 && mayGoOn) this.startTurn(signal.aborted);
    else if (mayGoOn) this.wake();
    if (mayGoOn && !signal.aborted) this.catchUpOnHooks();
    if (!this.running) journal.setStatus({ working: false });
  }
}
