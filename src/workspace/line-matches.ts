import { diffArrays } from 'diff';

/** The indexes of a line before and after. */
type Pair = readonly [number, number];

/** An exact diff takes the square of the lines that moved or repeat: a few milliseconds for the first of these. */
const EDIT_LENGTHS = { quick: 200, lastResort: 1000 };

/** The lines that stay, in order. Where that is too hard to tell, none do. */
export function matchingLines(before: string[], after: string[]): Pair[] {
  const quick = exactMatches(before, after, EDIT_LENGTHS.quick);
  if (quick) return quick;
  const pairs: Pair[] = [];
  let [oldFrom, newFrom] = [0, 0];
  for (const [oldAt, newAt] of [...anchors(before, after), [before.length, after.length] as const]) {
    const between = exactMatches(before.slice(oldFrom, oldAt), after.slice(newFrom, newAt), EDIT_LENGTHS.lastResort);
    for (const [oldIndex, newIndex] of between ?? []) pairs.push([oldFrom + oldIndex, newFrom + newIndex]);
    if (oldAt < before.length) pairs.push([oldAt, newAt]);
    [oldFrom, newFrom] = [oldAt + 1, newAt + 1];
  }
  return pairs;
}

/** Lines found on one side only cannot match, and leaving them out keeps the diff of a rewrite quick. */
function exactMatches(before: string[], after: string[], maxEditLength: number): Pair[] | undefined {
  if (before.length === 0 || after.length === 0) return [];
  const oldIndexes = indexesAlsoIn(before, after);
  const newIndexes = indexesAlsoIn(after, before);
  const parts = diffArrays(
    oldIndexes.map((index) => before[index]),
    newIndexes.map((index) => after[index]),
    { maxEditLength },
  );
  if (!parts) return undefined;
  const pairs: Pair[] = [];
  let oldAt = 0;
  let newAt = 0;
  for (const part of parts) {
    if (part.added) newAt += part.count;
    else if (part.removed) oldAt += part.count;
    else for (let left = part.count; left > 0; left--) pairs.push([oldIndexes[oldAt++]!, newIndexes[newAt++]!]);
  }
  return pairs;
}

function indexesAlsoIn(lines: string[], others: string[]): number[] {
  const known = new Set(others);
  return [...lines.keys()].filter((index) => known.has(lines[index]!));
}

/** The longest series of lines that each side has once, and in the same order, as in git's patience diff. */
function anchors(before: string[], after: string[]): Pair[] {
  interface Series {
    last: Pair;
    earlier?: Series;
  }
  const inAfter = onlyPlaces(after);
  // For each length, the series that ends soonest.
  const best: Series[] = [];
  for (const [line, oldAt] of onlyPlaces(before)) {
    const newAt = inAfter.get(line) ?? -1;
    if (oldAt < 0 || newAt < 0) continue;
    let low = 0;
    for (let high = best.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (best[middle]!.last[1] < newAt) low = middle + 1;
      else high = middle;
    }
    best[low] = { last: [oldAt, newAt], earlier: best[low - 1] };
  }
  const pairs: Pair[] = [];
  for (let series = best.at(-1); series; series = series.earlier) pairs.push(series.last);
  return pairs.reverse();
}

/** Each line's index, or -1 for one that repeats. */
function onlyPlaces(lines: string[]): Map<string, number> {
  const places = new Map<string, number>();
  lines.forEach((line, index) => places.set(line, places.has(line) ? -1 : index));
  return places;
}
