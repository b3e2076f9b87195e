export const LAYERS = [1, 2, 3, 4, 5] as const;
export type Layer = (typeof LAYERS)[number];

export const LAYER_NAMES: Record<Layer, string> = {
  1: 'System prompt',
  2: 'Instructions',
  3: 'Tools',
  4: 'Surroundings',
  5: 'Messages',
};

/** One piece of the request. Its text is fetched by `id` when it is opened. */
export interface InspectedItem {
  id: string;
  layer: Layer;
  label: string;
  why?: string;
  file?: string;
  tokens: number;
}

/** What one request took from the cache. */
export interface CacheUse {
  promptTokens: number;
  readTokens: number;
  /** Why it did not read all that the request before it had sent. */
  miss?: string;
}

export interface TurnCost {
  /** The start of the user's message. */
  label: string;
  requests: number;
  promptTokens: number;
  readTokens: number;
  outputTokens: number;
  costUsd: number;
  misses: string[];
}

export interface Inspection {
  conversationId: string;
  items: InspectedItem[];
  /** Of the latest request. Without one, the tokens are estimates that nothing has scaled. */
  cache?: CacheUse;
  turns: TurnCost[];
  costUsd: number;
}

export type InspectionEvent =
  { type: 'inspection'; inspection: Inspection } | { type: 'inspectedText'; id: string; text: string };
