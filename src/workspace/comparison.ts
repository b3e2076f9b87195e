import { applyHunks, hunksBetween, splitLines, type LineHunk } from './lines';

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

/** A stretch of the base, with the hunks of each side that overlap or touch in it. */
interface Region {
  start: number;
  end: number;
  current: LineHunk[];
  proposed: LineHunk[];
}

/** Built on two bounded diffs, because node-diff3 takes many seconds over a large file whose lines repeat. */
function mergeThreeWays(
  current: string[],
  base: string[],
  proposed: string[],
): Pick<Comparison, 'hunks' | 'collisions'> {
  const hunks: LineHunk[] = [];
  const collisions: Collision[] = [];
  let shift = 0;
  for (const region of regionsOf(hunksBetween(base, current), hunksBetween(base, proposed))) {
    const original = base.slice(region.start, region.end);
    const within = (hunk: LineHunk): LineHunk => ({ ...hunk, line: hunk.line - region.start });
    const [now, wanted] = [region.current, region.proposed].map((side) => applyHunks(original, side.map(within)));
    const hunk = { line: region.start + shift, removed: splitLines(now!), added: splitLines(wanted!) };
    shift += hunk.removed.length - original.length;
    if (region.current.length === 0) hunks.push(hunk);
    else if (region.proposed.length > 0 && now !== wanted) collisions.push({ ...hunk, base: original });
  }
  return { hunks, collisions };
}

function regionsOf(current: LineHunk[], proposed: LineHunk[]): Region[] {
  const isCurrent = new Set(current);
  const regions: Region[] = [];
  for (const hunk of [...current, ...proposed].sort((first, second) => first.line - second.line)) {
    if (hunk.line > (regions.at(-1)?.end ?? -1)) regions.push({ start: hunk.line, end: 0, current: [], proposed: [] });
    const region = regions.at(-1)!;
    region.end = Math.max(region.end, hunk.line + hunk.removed.length);
    region[isCurrent.has(hunk) ? 'current' : 'proposed'].push(hunk);
  }
  return regions;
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
