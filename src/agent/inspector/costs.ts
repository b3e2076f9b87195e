import type { CacheUse, TurnCost } from '../../protocol/inspection';
import { shortened } from '../../protocol/wording';
import type { Entry, Usage } from '../../store/entries';
import type { Tuning } from '../tuning';

const LIFETIME_MS = { '5m': 5 * 60_000, '1h': 60 * 60_000 };
const LABEL_CHARACTERS = 80;

interface Request {
  startedAt: number;
  model: string;
  effort?: string;
  /** What it left in the cache. */
  cachedTokens: number;
}

export function promptTokensOf({ input, cacheRead, cacheWrite }: Usage): number {
  return input + cacheRead + cacheWrite;
}

/** What each message has cost, and how the cache served its requests. */
export function costsOf(entries: Entry[], lifetime: Tuning['cacheLifetime']): { turns: TurnCost[]; cache?: CacheUse } {
  const turns: TurnCost[] = [];
  let cache: CacheUse | undefined;
  let last: Request | undefined;
  let effort: string | undefined;
  let knownBreak: string | undefined;
  let askedAt = 0;
  for (const entry of entries) {
    if (entry.type === 'user') turns.push(newTurn(entry.message.text));
    else if (entry.type === 'model') effort = entry.effort;
    else if (entry.type === 'rewound') effort = entry.preferences.effort;
    knownBreak = breakIn(entry) ?? knownBreak;
    if (entry.type === 'context' || entry.type === 'result') askedAt = entry.at;
    const turn = turns.at(-1);
    // A reply that was stopped has no usage.
    if (!turn || (entry.type !== 'assistant' && entry.type !== 'spent') || promptTokensOf(entry.usage) === 0) continue;
    const { usage } = entry;
    const promptTokens = promptTokensOf(usage);
    turn.requests++;
    turn.promptTokens += promptTokens;
    turn.readTokens += usage.cacheRead;
    turn.outputTokens += usage.output;
    turn.costUsd += usage.costUsd;
    if (entry.type === 'spent') continue;

    const request = {
      startedAt: askedAt,
      model: entry.model,
      effort,
      cachedTokens: usage.cacheRead + usage.cacheWrite,
    };
    const isHit = last && usage.cacheRead > 0 && usage.cacheRead >= last.cachedTokens;
    const miss = isHit
      ? undefined
      : (changeBetween(last, request) ?? knownBreak ?? otherCause(last!, request, lifetime));
    if (miss && !turn.misses.includes(miss)) turn.misses.push(miss);
    cache = { promptTokens, readTokens: usage.cacheRead, miss };
    [last, knownBreak] = [request, undefined];
  }
  return { turns, cache };
}

function newTurn(text: string): TurnCost {
  const label = shortened(text.trimStart(), LABEL_CHARACTERS).replace(/\s+/g, ' ');
  return { label, requests: 0, promptTokens: 0, readTokens: 0, outputTokens: 0, costUsd: 0, misses: [] };
}

function breakIn(entry: Entry): string | undefined {
  if (entry.type === 'compaction') return 'the conversation was compacted';
  if (entry.type === 'repair') return 'the history was repaired';
  const appendsTools = entry.type === 'toolsFound' && entry.tools.some((tool) => !tool.defer_loading);
  return appendsTools ? 'a tool was added, which this model cannot defer' : undefined;
}

function changeBetween(last: Request | undefined, request: Request): string | undefined {
  if (!last) return 'it was the first request';
  if (last.model !== request.model) return 'the model changed';
  return last.effort === request.effort ? undefined : 'the effort changed';
}

function otherCause(last: Request, request: Request, lifetime: Tuning['cacheLifetime']): string {
  const expired = request.startedAt - last.startedAt > LIFETIME_MS[lifetime];
  return expired ? 'the cache had expired' : 'the service had not kept it';
}
