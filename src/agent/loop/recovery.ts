import { messageOf } from '../../protocol/wording';
import { compact, isDueForCompaction, whatFillsTheWindow } from '../compaction/compact';
import { ModelError } from '../model/model';
import type { StepOptions } from './step';

const REPAIR_NOTICES = {
  signature: "The service did not accept the model's earlier thinking, so it is left out from here on.",
  media: 'The service did not accept an image or a PDF, so it is left out from here on.',
  size: 'The request was too large, so its images and PDFs are left out from here on.',
};

/** Mends a history that the service will not take. Each remedy is tried once for a request, so none can loop. */
export class Recovery {
  private readonly tried = new Set<string>();
  private compactionFailed = false;

  constructor(
    private readonly options: StepOptions,
    private readonly signal: AbortSignal,
  ) {}

  /** A request went through. */
  reset(): void {
    this.tried.clear();
  }

  /** Whether it compacted. A failure is only reported, since there is still room to go on. */
  async compactIfDue(): Promise<boolean> {
    if (this.compactionFailed || !isDueForCompaction(this.options)) return false;
    try {
      await compact(this.options, {}, this.signal);
      this.tried.add('compaction');
      return true;
    } catch (error) {
      this.signal.throwIfAborted();
      this.compactionFailed = true;
      this.options.journal.notify(
        'warning',
        `Could not compact the conversation, so it goes on whole. ${messageOf(error)}`,
      );
      return false;
    }
  }

  /** Returns if the request is worth sending again, and otherwise throws. */
  async mend(error: unknown): Promise<void> {
    const fault = error instanceof ModelError ? error.fault : undefined;
    if (!fault) throw error;
    const { journal } = this.options;
    const { kind, inMessages } = fault;
    if (kind === 'length' || (kind === 'size' && !journal.state.history.hasMedia)) return this.makeRoom();
    if (this.tried.has(kind) || (kind === 'media' && !journal.state.history.hasMedia)) throw error;
    this.tried.add(kind);
    journal.record({ type: 'repair', mediaIn: kind === 'signature' ? [] : (inMessages ?? 'all') });
    journal.notify('warning', REPAIR_NOTICES[kind]);
  }

  async makeRoom(): Promise<void> {
    if (this.tried.has('compaction')) throw new Error(whatFillsTheWindow(this.options));
    this.tried.add('compaction');
    await compact(this.options, { overflowed: true }, this.signal).catch((error: unknown) => {
      throw new Error(`The conversation is too long for the model, and could not be compacted. ${messageOf(error)}`);
    });
  }
}
