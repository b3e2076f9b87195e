import { setImmediate as afterPendingReads } from 'node:timers/promises';

/** For work that cannot be cancelled, but that nobody has to wait for. Gives nothing when the signal comes first. */
export async function unlessAborted<Result>(
  work: PromiseLike<Result>,
  signal: AbortSignal,
): Promise<Result | undefined> {
  const { promise: aborted, resolve } = Promise.withResolvers<undefined>();
  const stop = (): void => resolve(undefined);
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop);
  return Promise.race([work, aborted]).finally(() => signal.removeEventListener('abort', stop));
}

/** Like `unlessAborted`, but throws the signal's reason. */
export async function unlessStopped<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  await unlessAborted(work, signal).finally(() => signal.throwIfAborted());
  return work;
}

/** Waits for the event, or until the time is up. A stop throws. */
export async function atMost(milliseconds: number, event: Promise<unknown>, stop?: AbortSignal): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((resolve) => (timer = setTimeout(() => resolve(afterPendingReads()), milliseconds)));
  const first = Promise.race([event, late]);
  await (stop ? unlessStopped(first, stop) : first).finally(() => clearTimeout(timer));
}

/** Aborts when the time is up, or with `stop`. */
export function timeLimit(milliseconds: number, stop?: AbortSignal): AbortSignal {
  const timeout = AbortSignal.timeout(milliseconds);
  return stop ? AbortSignal.any([stop, timeout]) : timeout;
}
