import type Anthropic from '@anthropic-ai/sdk';
import type { Effort } from '../../protocol/models';
import type { Usage } from '../../store/entries';

export interface ModelRequest {
  model: string;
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
  /** Says that a request is about to come. */
  warmUp?(): void;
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
