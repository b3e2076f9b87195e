import type { Touch } from '../../store/checkpoints';
import type { Entry } from '../../store/entries';
import { Origins } from '../../workspace/checkpoints/moves';

/** What the net diff is made from, folded from the log, so that the diff's texts need not be logged. */
export class TurnTouches {
  /** The folders that the agent found empty, in any turn. */
  readonly emptyFolders = new Set<string>();
  private readonly moves = new Origins();
  private readonly byPath = new Map<string, { touches: Touch[]; unreviewed?: boolean }>();
  /** A message that awaits admission, and how many touches of each file its writer had before them. */
  private admitting?: { id: string; counts: [path: string, count: number][] };

  /** Every touch of this turn to the files that got one that the user has not seen, at both ends of a move. */
  get unreviewed(): Touch[] {
    const isUnreviewed = (path: string): boolean => Boolean(this.byPath.get(path)?.unreviewed);
    const ends = new Set([...this.origins].filter((move) => move.some(isUnreviewed)).flat());
    return [...this.byPath].flatMap(([path, { touches }]) => (isUnreviewed(path) || ends.has(path) ? touches : []));
  }

  /** By the path that a file was moved to in this turn, where it was before. */
  get origins(): ReadonlyMap<string, string> {
    return this.moves.byPath;
  }

  apply(entry: Entry): void {
    // A queued message was written before there was a diff to look at.
    if (entry.type === 'user' && !entry.queuedId) this.forget();
    if (entry.type === 'queued' && entry.whileIdle)
      this.admitting = { id: entry.id, counts: [...this.byPath].map(([path, { touches }]) => [path, touches.length]) };
    if (entry.type === 'user' && this.admitting && entry.queuedId === this.admitting.id) {
      for (const [path, count] of this.admitting.counts) {
        const touches = this.byPath.get(path)?.touches ?? [];
        touches.splice(0, count);
        if (touches.length === 0) this.forget(path);
      }
    }
    if (entry.type === 'rewound' && entry.wayBack) this.forget();
    // From the user's first decision on a file, the log holds what is left of its change.
    if (entry.type === 'change' && entry.stage === 'applied') this.forget(entry.facts.path);
    if (entry.type === 'changeGone' && entry.stage === 'applied') this.forget(entry.path);
    if (entry.type !== 'touched') return;
    this.moves.follow(entry.touches);
    for (const touch of entry.touches) {
      if (touch.emptyFolder) this.emptyFolders.add(touch.emptyFolder);
      const file = this.byPath.get(touch.path) ?? { touches: [] };
      file.touches.push(touch);
      file.unreviewed ||= entry.unreviewed;
      this.byPath.set(touch.path, file);
    }
  }

  /** One path, or all. */
  private forget(path?: string): void {
    for (const known of [this.byPath, this.moves.byPath]) {
      if (path === undefined) known.clear();
      else known.delete(path);
    }
  }
}
