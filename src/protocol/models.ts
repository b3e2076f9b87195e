export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

/** US dollars per million tokens. A cache write costs 1.25 times the input price, or twice for an hour. */
interface Prices {
  input: number;
  output: number;
  cacheRead: number;
}

export interface ModelInfo {
  id: string;
  name: string;
  contextTokens: number;
  outputTokens: number;
  thinking: 'adaptive' | 'budget' | 'none';
  efforts: readonly Effort[];
  /** Knows neither `defer_loading` nor `tool_reference`. */
  noDeferral?: boolean;
  /** Absent where the price is not known; such a model shows no cost. */
  prices?: Prices;
  longPrompt?: { aboveTokens: number; prices: Prices };
  /** Models with an alias, or a note, are offered in the picker. */
  alias?: string;
  note?: string;
}

export const WEB_SEARCH_USD = 0.01;
export const DEFAULT_MODEL = 'claude-opus-5-6';

const CURRENT = { contextTokens: 1_000_000, outputTokens: 128_000, thinking: 'adaptive', efforts: EFFORTS } as const;
const BEFORE_XHIGH = { ...CURRENT, efforts: ['low', 'medium', 'high', 'max'] } as const;

function usd(input: number, output: number, cacheRead: number): Prices {
  return { input, output, cacheRead };
}

// prettier-ignore
export const MODELS: readonly ModelInfo[] = [
  { ...CURRENT, id: 'claude-opus-5-6', name: 'Opus 5.6', alias: 'opus', note: 'Best for coding', prices: usd(4, 20, 0.2) },
  { ...CURRENT, id: 'claude-sonnet-5-6', name: 'Sonnet 5.6', alias: 'sonnet', note: 'Half the price', prices: usd(2, 10, 0.1) },
  { ...CURRENT, id: 'claude-haiku-5-5', name: 'Haiku 5.5', alias: 'haiku', note: 'Fastest and cheapest', prices: usd(0.1, 0.5, 0.01),
    longPrompt: { aboveTokens: 100_000, prices: usd(0.5, 2.5, 0.05) } },
  { ...CURRENT, id: 'claude-fable-5-2', name: 'Fable 5.2', alias: 'fable', note: 'Twice the price', prices: usd(8, 40, 0.2) },
  { ...CURRENT, id: 'claude-opus-5-5', name: 'Opus 5.5', note: 'Needs no data retention', prices: usd(4, 20, 0.2) },
  { ...CURRENT, id: 'claude-sonnet-5-5', name: 'Sonnet 5.5', prices: usd(2, 10, 0.1) },
  { ...CURRENT, id: 'claude-fable-5-1', name: 'Fable 5.1' },
  { ...CURRENT, id: 'claude-fable-5', name: 'Fable 5' },
  { ...CURRENT, id: 'claude-opus-5', name: 'Opus 5' },
  { ...CURRENT, id: 'claude-sonnet-5', name: 'Sonnet 5' },
  { ...CURRENT, id: 'claude-opus-4-8', name: 'Opus 4.8' },
  { ...CURRENT, id: 'claude-opus-4-7', name: 'Opus 4.7' },
  { ...BEFORE_XHIGH, id: 'claude-opus-4-6', name: 'Opus 4.6' },
  { ...BEFORE_XHIGH, id: 'claude-sonnet-4-6', name: 'Sonnet 4.6' },
  { id: 'claude-haiku-4-5', name: 'Haiku 4.5', contextTokens: 200_000, outputTokens: 64_000, thinking: 'budget', efforts: [] },
];

/**
 * Takes an id, a dated id, a cloud's id or an alias, and a provider's own models if it has any. An unknown model is
 * asked for nothing that it might reject.
 */
export function modelInfo(idOrAlias: string, offered?: readonly ModelInfo[] | null): ModelInfo {
  const id = idOrAlias.replace(/\[1m\]$/, '');
  const named = offered?.find((model) => model.id === id) ?? MODELS.find((model) => model.alias === id);
  if (named) return named;
  const bare = id.replace(/^(.*[./])?anthropic\./, '').replace(/([-@]\d{8})?(-v\d+(:\d+)?)?$/, '');
  const known = MODELS.find((model) => model.id === bare);
  return known ? { ...known, id } : plainModel(id, 200_000);
}

export function plainModel(id: string, contextTokens: number): ModelInfo {
  const outputTokens = Math.min(32_000, Math.floor(contextTokens / 4));
  return { id, name: id, contextTokens, outputTokens, thinking: 'none', efforts: [], noDeferral: true };
}
