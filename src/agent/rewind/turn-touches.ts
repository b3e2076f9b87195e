import type { Touch } from '../../store/checkpoints';
import type { Entry } from '../../store/entries';

/** What the net diff is made from, folded from the log, so that the diff's texts need not be logged. */
export class TurnTouches {
  private readonly byPath = new Map<string, { touches: Touch[]; unreviewed?: boolean }>();
  /** A message that awaits admission, and how many touches of each file its writer had before them. */
  private admitting?: { id: string; counts: [path: string, count: number][] };

  /** Every touch of this turn to the files that got one that the user has not seen. */
  get unreviewed(): Touch[] {
    return [...this.byPath.values()].flatMap(({ touches, unreviewed }) => (unreviewed ? touches : []));
  }

  apply(entry: Entry): void {
    // A queued message was written before there was a diff to look at.
    if (entry.type === 'user' && !entry.queuedId) this.byPath.clear();
    if (entry.type === 'queued' && entry.whileIdle)
      this.admitting = { id: entry.id, counts: [...this.byPath].map(([path, { touches }]) => [path, touches.length]) };
    if (entry.type === 'user' && this.admitting && entry.queuedId === this.admitting.id) {
      for (const [path, count] of this.admitting.counts) this.byPath.get(path)?.touches.splice(0, count);
    }
    if (entry.type === 'rewound' && entry.wayBack) this.byPath.clear();
    // From the user's first decision on a file, the log holds what is left of its change.
    if (entry.type === 'change' && entry.stage === 'applied') this.byPath.delete(entry.facts.path);
    if (entry.type === 'changeGone' && entry.stage === 'applied') this.byPath.delete(entry.path);
    if (entry.type !== 'touched') return;
    for (const touch of entry.touches) {
      const file = this.byPath.get(touch.path) ?? { touches: [] };
      file.touches.push(touch);
      file.unreviewed ||= entry.unreviewed;
      this.byPath.set(touch.path, file);
    }
  }
}
