import type { Attachment } from '../protocol/attachments';
import { messageOf } from '../protocol/wording';
import type { ContextItem } from '../store/entries';
import type { ResolvedPath } from '../workspace/paths';

/** What the conversation knows when a request is about to go. */
export interface ContextRequest {
  /** Whether the user has just spoken. Between two steps a source must cost next to nothing. */
  afterUser: boolean;
  attachments: Attachment[];
  /** By key, the basis of the item last sent. Compaction empties it. */
  sent: ReadonlyMap<string, string>;
  /** By path, the hash of the text that the model last saw. */
  seen: ReadonlyMap<string, string>;
  /** The files that were read, edited or selected. */
  touched: ReadonlySet<string>;
  /** When the agent, or a review decision, last did something. */
  actedAt: number;
}

/** Says how things stand. An item with a key is dropped later if the model has it already. */
export type ContextSource = (request: ContextRequest) => ContextItem[] | Promise<ContextItem[]>;

/** The permission policy, as far as context needs it. */
export interface Guard {
  /** Neither secret nor kept from the model by a rule. */
  mayReveal: (file: ResolvedPath) => boolean;
  /** The agent could read it without asking. */
  mayRead: (file: ResolvedPath) => boolean;
}

/** Runs the sources side by side and keeps their order. One that fails costs its own items, not the turn. */
export function gatherFrom(
  sources: ContextSource[],
  warn: (text: string) => void,
): (request: ContextRequest) => Promise<ContextItem[]> {
  return async (request) => {
    const lists = sources.map(async (source) => {
      try {
        return await source(request);
      } catch (error) {
        warn(`Some context was left out: ${messageOf(error)}`);
        return [];
      }
    });
    return (await Promise.all(lists)).flat();
  };
}

/** For what is looked up once a message. */
export function afterUserOnly(source: ContextSource): ContextSource {
  return (request) => (request.afterUser ? source(request) : []);
}

const TICK_MS = 10;

/** For a look-up that may be slow. It starts with each message, and what is late goes with the next request. */
export function withoutLongWait(
  source: (request: ContextRequest) => Promise<ContextItem[]>,
  waitMs: number,
): ContextSource {
  let running: Promise<ContextItem[]> | undefined;
  let ended = false;
  return async (request) => {
    if (request.afterUser) {
      // What ended after the last turn's last request may be hours old, but it is the best that a slow source has.
      const earlier = ended ? running : undefined;
      if (!running || ended) {
        ended = false;
        running = source(request).finally(() => (ended = true));
        running.catch(() => {});
      }
      await settledOrLate(running, waitMs);
      if (!ended && earlier) return earlier;
    }
    const result = ended ? running : undefined;
    if (result) running = undefined;
    return result ?? [];
  };
}

/** Counts ticks, so that time in which this process was busy, loading the SDK for one, is not held against the work. */
function settledOrLate(work: Promise<unknown>, waitMs: number): Promise<void> {
  return new Promise((resolve) => {
    let ticks = waitMs / TICK_MS;
    const end = (): void => resolve(clearInterval(timer));
    const timer = setInterval(() => --ticks <= 0 && end(), TICK_MS);
    work.then(end, end);
  });
}
