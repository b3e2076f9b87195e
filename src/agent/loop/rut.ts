import type { ToolItem } from '../../protocol/items';
import { hashOf } from '../../workspace/hash';
import type { Journal } from '../journal';
import type { Reply } from '../model/model';

const WARN_AT_REPEATS = 2;
const STOP_AT_REPEATS = 4;
const FIXES_BEFORE_OFFER = 3;

/** Notices an agent that goes round in circles. It lasts until the user next speaks. */
export class RutGuard {
  /** Each call with its outcome, since the last edit. */
  private readonly known = new Set<string>();
  private readonly failures = new Map<string, { fixes: number; editsThen: number }>();
  private repeats = 0;
  private edits = 0;

  constructor(private readonly journal: Journal) {}

  /** Looks at a step whose calls have run. It throws when the turn should stop. */
  check({ content }: Reply): void {
    const calls = content.filter((block) => block.type === 'tool_use');
    const results =
      this.journal.state.history.messages.at(-1)?.content.filter((block) => block.type === 'tool_result') ?? [];
    let learnedNothing = calls.length > 0;
    for (const { id, name, input } of calls) {
      const item = this.journal.view.items.get(id) as ToolItem;
      const outcome = hashOf(
        JSON.stringify([name, input, results.find((result) => result.tool_use_id === id)?.content]),
      );
      learnedNothing &&= this.known.has(outcome) && !item.diffs;
      if (item.diffs) {
        this.edits++;
        this.known.clear();
      }
      this.known.add(outcome);
      if (item.state === 'failed') this.countFailure(item);
    }
    this.repeats = learnedNothing ? this.repeats + 1 : 0;
    if (this.repeats >= STOP_AT_REPEATS)
      throw new Error('Stopped, because the agent keeps repeating calls while nothing changes.');
    if (this.repeats !== WARN_AT_REPEATS) return;
    this.journal.record({
      type: 'note',
      text: 'You are repeating calls and getting the same results. Try something else, or stop and say what is in your way.',
    });
  }

  private countFailure({ subject, text }: ToolItem): void {
    // Durations and line numbers differ between runs of the same failure.
    const key = hashOf(subject + text.replace(/\d+/g, ''));
    const earlier = this.failures.get(key);
    if (earlier?.editsThen === this.edits) return;
    const fixes = earlier ? earlier.fixes + 1 : 0;
    this.failures.set(key, { fixes, editsThen: this.edits });
    if (fixes !== FIXES_BEFORE_OFFER) return;
    this.journal.notify('warning', 'Three different fixes have ended in the same failure.', ['plan', 'rewind']);
    this.journal.record({
      type: 'note',
      text: 'Three fixes have ended in the same failure. Find its cause before you edit again.',
    });
  }
}
