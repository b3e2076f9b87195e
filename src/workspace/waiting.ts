import { setImmediate as afterPendingReads } from 'node:timers/promises';

export function atMost(milliseconds: number, event: Promise<unknown>): Promise<unknown> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(afterPendingReads()), milliseconds);
    void event.then(resolve).then(() => clearTimeout(timer));
  });
}

/** A slow profile must not hold up Stop. */
export async function unlessStopped<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  signal.throwIfAborted();
  let stop = (): void => {};
  const stopped = new Promise<void>((resolve) => signal.addEventListener('abort', (stop = () => resolve())));
  await Promise.race([work, stopped]).finally(() => signal.removeEventListener('abort', stop));
  signal.throwIfAborted();
  return work;
}
