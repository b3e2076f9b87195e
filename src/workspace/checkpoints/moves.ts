import { basename } from 'node:path';
import type { Touch } from '../../store/checkpoints';
import type { Change } from '../change-set';
import { isSavedAlike } from '../encoding';
import { idOf, isSame } from './versions';

const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391';

/** Follows files through a run of touches. */
export class Origins {
  /** By the path where a file has arrived, the one where it was at the start. */
  readonly byPath = new Map<string, string>();

  /** Takes the touches of one write or command. */
  follow(touches: Touch[]): void {
    const arrivals = movesIn(touches).map(([path, from]) => [path, this.byPath.get(from) ?? from] as const);
    for (const { path, after } of touches) if (after === null) this.byPath.delete(path);
    for (const [path, origin] of arrivals) if (path !== origin) this.byPath.set(path, origin);
  }
}

/** A command does not say what it moved, so its deletions and creations are paired by their bytes, namesakes first. */
function movesIn(touches: Touch[]): [path: string, from: string][] {
  const moves = new Map(touches.flatMap(({ path, movedFrom }) => (movedFrom ? [[path, movedFrom] as const] : [])));
  const deletions = new Set(touches.filter(({ after }) => after === null));
  for (const nameOf of [basename, (): string => '']) {
    const waiting = new Map<string, Touch[]>();
    for (const touch of deletions) {
      const key = idOf(touch.before ?? '') + nameOf(touch.path);
      (waiting.get(key) ?? waiting.set(key, []).get(key)!).push(touch);
    }
    // Two empty files with different names have nothing in common.
    waiting.delete(EMPTY_BLOB);
    for (const { path, before, after } of touches) {
      const source = !before && after && !moves.has(path) && waiting.get(idOf(after) + nameOf(path))?.shift();
      if (source && isSame(source.before, after) && deletions.delete(source)) moves.set(path, source.path);
    }
  }
  return [...moves];
}

/** The ways back from a deletion and a creation as the way back from a move, if that is what they are. */
export function asMoveBack(origin: Change | undefined, arrival: Change | undefined): Change | undefined {
  if (origin?.base !== null || arrival?.proposed !== null || origin.movedFrom) return undefined;
  if (!isSavedAlike(origin.format, arrival.format)) return undefined;
  return { ...origin, base: arrival.base, movedFrom: arrival.path, itemId: arrival.itemId };
}
