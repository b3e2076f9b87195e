import { setImmediate as letOthersRun } from 'node:timers/promises';

const SLICE_MS = 10;

let slice: { end: number; over: Promise<unknown> } | undefined;

/**
 * For each round of a long loop, since the editor's other extensions share the thread, and awaiting what is already
 * there lets none of them run. It gives a pause once the thread has been held for a while.
 */
export function pauseIfDue(): Promise<unknown> | undefined {
  slice ??= { end: performance.now() + SLICE_MS, over: letOthersRun().then(() => (slice = undefined)) };
  return performance.now() < slice.end ? undefined : slice.over;
}

export async function inSlices<Value>(values: Iterable<Value>, each: (value: Value) => void): Promise<void> {
  for (const value of values) {
    each(value);
    const pause = pauseIfDue();
    if (pause) await pause;
  }
}
