import { changeKey, type Stage } from '../../protocol/changes';
import { breathe } from '../../store/breathe';
import type { Change, Standing } from '../../workspace/change-set';
import { describeChange, placeOf } from '../../workspace/diff-view';
import { fulfilledNote } from './notes';
import { STAGES, type ReviewParts } from './parts';

/** Keeps the view's picture of the changes true, sending only what differs. */
export class Publisher {
  private readonly published = new Map<string, Standing>();

  constructor(private readonly parts: ReviewParts) {}

  /** For when the view has started over. */
  forget(): void {
    this.published.clear();
  }

  /** Reads again the `touched` files or, without a list, all of them. */
  async publish(touched?: string[]): Promise<void> {
    const { journal, sets } = this.parts;
    const gone = new Set(this.published.keys());
    for (const stage of STAGES) {
      for (const change of sets[stage].all()) {
        const key = changeKey({ stage, path: placeOf(stage, change).path });
        const isTouched = touched?.some((path) => path === change.path || path === change.movedFrom) ?? true;
        const isKnown = !isTouched && this.published.get(key)?.change === change;
        if (isKnown || (await this.show(stage, change, key))) gone.delete(key);
      }
    }
    for (const key of gone) {
      this.published.delete(key);
      journal.emit({ type: 'removeChange', key });
    }
  }

  /** Says whether there is anything left to show. */
  private async show(stage: Stage, change: Change, key: string): Promise<boolean> {
    const { journal, sets, paths, branchOf } = this.parts;
    await breathe();
    const standing = (await sets[stage].standing(change.path))!;
    // The user made the same change, or Redline died between the write and its log entry.
    if (await sets[stage].isFulfilled(standing)) {
      if (!journal.log.isWriter) return false;
      sets[stage].drop(change.path);
      journal.record({ type: 'note', text: fulfilledNote(stage, paths.label(placeOf(stage, change).path)) });
      return false;
    }
    const branch = change.branch && branchOf(change.path);
    const otherBranch = branch && branch !== change.branch ? change.branch : undefined;
    if (standing !== this.published.get(key) || otherBranch !== journal.view.changes.get(key)?.otherBranch) {
      this.published.set(key, standing);
      journal.emit({ type: 'change', change: { ...describeChange(stage, standing, paths), otherBranch } });
    }
    return true;
  }
}
