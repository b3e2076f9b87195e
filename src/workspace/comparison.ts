import { createHash } from 'node:crypto';
import { diff3Merge } from 'node-diff3';
import { applyHunks, hunksBetween, sharedEnds, splitLines, type LineHunk } from './lines';

/** `null` is a file that is not there. */
export interface TextPair {
  base: string | null;
  proposed: string | null;
}

/** A hunk whose lines (`removed`) have changed since it was proposed against `base`. */
export interface Collision extends LineHunk {
  base: string[];
}

/** A change, restated against what the file holds now. Line numbers count in `current`. */
export interface Comparison {
  current: string | null;
  /** What Accept would write: `current` with every hunk, and with no collision. */
  merged: string | null;
  hunks: LineHunk[];
  collisions: Collision[];
}

export function hashOf(text: string): string {
  return createHash('sha1').update(text).digest('base64url').slice(0, 16);
}

export function compare({ base, proposed }: TextPair, current: string | null): Comparison {
  const lines = splitLines(current);
  if (current === base || current === proposed) {
    return { current, merged: proposed, hunks: hunksBetween(lines, splitLines(proposed)), collisions: [] };
  }
  if (current === null || base === null || proposed === null) {
    const whole = { line: 0, removed: lines, added: splitLines(proposed), base: splitLines(base) };
    return { current, merged: current, hunks: [], collisions: [whole] };
  }
  const { hunks, collisions } = mergeThreeWays(lines, splitLines(base), splitLines(proposed));
  return { current, merged: applyHunks(lines, hunks), hunks, collisions };
}

function mergeThreeWays(
  current: string[],
  base: string[],
  proposed: string[],
): Pick<Comparison, 'hunks' | 'collisions'> {
  const { start, end } = sharedEnds(current, base, proposed);
  const middle = (lines: string[]): string[] => lines.slice(start, lines.length - end);
  const collisions: Collision[] = [];
  const hunks: LineHunk[] = [];
  let from = start;
  let merged: string[][] = [];
  const closeStretch = (to: number): void => {
    for (const hunk of hunksBetween(current.slice(from, to), merged.flat()))
      hunks.push({ ...hunk, line: hunk.line + from });
    merged = [];
  };
  for (const { ok, conflict } of diff3Merge(middle(current), middle(base), middle(proposed))) {
    if (ok) {
      merged.push(ok);
      continue;
    }
    const line = start + conflict.aIndex;
    closeStretch(line);
    collisions.push({ line, removed: conflict.a, added: conflict.b, base: conflict.o });
    from = line + conflict.a.length;
  }
  closeStretch(current.length - end);
  return { hunks, collisions };
}

/** The pair to store once `accepted` are in the file, while `open` and `collisions` are still undecided. */
export function pairAfter(current: string, accepted: LineHunk[], open: LineHunk[], collisions: Collision[]): TextPair {
  const lines = splitLines(current);
  const asFirstProposed = collisions.map((collision) => ({ ...collision, added: collision.base }));
  return {
    base: applyHunks(lines, [...accepted, ...asFirstProposed]),
    proposed: applyHunks(lines, [...accepted, ...open, ...collisions]),
  };
}

/** The pair to store when `merged` becomes `next`. A collision that the new text rewrites is settled by it. */
export function pairWith({ current, collisions }: Comparison, next: string | null): TextPair {
  if (current === null || next === null || collisions.length === 0) return { base: current, proposed: next };
  const hunks = hunksBetween(splitLines(current), splitLines(next));
  const untouched = collisions.filter((collision) => !hunks.some((hunk) => touches(hunk, collision)));
  return pairAfter(current, [], hunks, untouched);
}

function touches(first: LineHunk, second: LineHunk): boolean {
  return first.line <= second.line + second.removed.length && second.line <= first.line + first.removed.length;
}
