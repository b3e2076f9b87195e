import type Anthropic from '@anthropic-ai/sdk';
import type { Effort, ModelInfo } from '../../protocol/models';
import type { Usage } from '../../store/entries';

export interface ModelRequest {
  model: string;
  /** What a provider with models of its own says of this one. */
  info?: ModelInfo;
  effort?: Effort;
  system: string;
  tools: Anthropic.ToolUnion[];
  messages: Anthropic.MessageParam[];
  /** Absent for a request that nothing will extend, which is not worth caching. */
  cacheLifetime?: '5m' | '1h';
}

export interface Reply {
  content: Anthropic.ContentBlockParam[];
  stopReason: string;
  /** The service's explanation of a refusal. */
  stopDetail?: string;
  /** The ids of calls whose input was not a JSON object. They have `{}` in its place and must not run. */
  malformedCalls: string[];
  usage: Usage;
}

export type StreamEvent =
  | { type: 'text' | 'thinking'; index: number; text: string }
  | { type: 'call'; index: number; id: string; name: string };

/** One request, with no retry. It fails with a `ModelError`, or with the signal's reason. */
export interface Model {
  stream(request: ModelRequest, signal: AbortSignal, onEvent: (event: StreamEvent) => void): Promise<Reply>;
  /** A request is about to come, so what it needs can load. */
  warmUp?(): void;
  /** A request may come within seconds, so a connection is worth opening. No credential goes with that. */
  connect?(): void;
  /** Who would answer a request now. */
  offer?(): Promise<Offer>;
}

export interface Offer {
  provider: string;
  /** Absent where the provider has Claude's models under their usual names. */
  models?: ModelInfo[];
  /** The model to use in place of one that the provider lacks, if not its first. */
  standIn?: string;
}

/** A way to a provider. Nothing heavy is loaded before `open`. */
export interface Route {
  /** An opened route is used again for as long as this stays the same. */
  key: string;
  open(): Promise<Model>;
  /** Only where the provider has models of its own. */
  models?(): Promise<ModelInfo[]>;
  /** Drops a credential that was refused, where another can be had. */
  renew?(): void;
}

/** What the service holds against the history: its tokens, its bytes, its thinking, or an image or PDF in it. */
export interface HistoryFault {
  kind: 'length' | 'size' | 'signature' | 'media';
  /** The indexes of the messages at fault, where the service names them. */
  inMessages?: number[];
}

/** The message is written for the user. */
export class ModelError extends Error {
  constructor(
    message: string,
    readonly kind: 'transient' | 'credentials' | 'rejected',
    readonly retryAfterMs?: number,
    readonly fault?: HistoryFault,
  ) {
    super(message);
  }
}
