import { setTimeout as delay } from 'node:timers/promises';
import type { ConversationStatus } from '../../protocol/events';
import { ModelError } from '../model/model';

export interface RetryOptions {
  /** How long to wait in all before giving up. */
  patienceMs: number;
  signal: AbortSignal;
  onWait: (retry: ConversationStatus['retry']) => void;
}

const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 30_000;
/** A wait that the server names is worth more patience than a guess. */
const NAMED_WAIT_PATIENCE_MS = 5 * 60_000;
/** After this many failures, a short wait that the server keeps naming would use the tries up long before the time. */
const TRIES_AT_THE_SERVERS_PACE = 5;

export async function withRetries<Result>(attempt: () => Promise<Result>, options: RetryOptions): Promise<Result> {
  const { patienceMs, signal, onWait } = options;
  let backedOffMs = 0;
  let waitedMs = 0;
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof ModelError) || error.kind !== 'transient') throw error;
      const backOffMs = Math.min(FIRST_DELAY_MS * 2 ** failures, LONGEST_DELAY_MS);
      const waitMs = Math.max(error.retryAfterMs ?? backOffMs, failures < TRIES_AT_THE_SERVERS_PACE ? 0 : backOffMs);
      backedOffMs += backOffMs;
      waitedMs += waitMs;
      if (backedOffMs > patienceMs) throw error;
      if (waitedMs > Math.max(patienceMs, NAMED_WAIT_PATIENCE_MS)) {
        throw new ModelError(`${error.message} Try again in ${Math.ceil(waitMs / 60_000)} min.`, 'rejected');
      }
      onWait({ at: Date.now() + waitMs, reason: error.message });
      await delay(waitMs, undefined, { signal }).finally(() => onWait(null));
    }
  }
}
