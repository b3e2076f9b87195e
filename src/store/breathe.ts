import { setImmediate as letOthersRun } from 'node:timers/promises';

const SLICE_MS = 10;

/** When `breathe` was first called since the event loop last had its turn. */
let busySince: number | undefined;
let lastBreath = Promise.resolve();

/**
 * For each round of long work. Awaiting what is ready already never lets the event loop run, and the editor's
 * extensions all share it. This waits for it only once a slice of time is used up, so quick work pays nothing.
 */
export function breathe(): Promise<void> {
  // One after the other, or callers side by side would all find time left, and then all use it.
  return (lastBreath = lastBreath.then(async () => {
    while (isOverdue()) await letOthersRun();
  }));
}

/** Synchronous file calls are many times quicker than the others, but must not hold up the editor for long. */
export async function mapWithPauses<Item, Result>(
  items: Iterable<Item>,
  each: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    if (isOverdue()) await breathe();
    results.push(each(item));
  }
  return results;
}

export async function filterWithPauses<Item>(items: Item[], keeps: (item: Item) => boolean): Promise<Item[]> {
  const kept = await mapWithPauses(items, keeps);
  return items.filter((_, index) => kept[index]);
}

function isOverdue(): boolean {
  if (busySince !== undefined) return performance.now() - busySince > SLICE_MS;
  busySince = performance.now();
  void letOthersRun().then(() => (busySince = undefined));
  return false;
}
