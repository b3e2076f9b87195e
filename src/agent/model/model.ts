import type Anthropic from '@anthropic-ai/sdk';
import type { Effort } from '../../protocol/models';
import type { Usage } from '../../store/entries';

export interface ModelRequest {
  model: string;
  effort?: Effort;
  system: string;
  tools: Anthropic.ToolUnion[];
  messages: Anthropic.MessageParam[];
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
}

/** The message is written for the user. */
export class ModelError extends Error {
  constructor(
    message: string,
    readonly kind: 'transient' | 'credentials' | 'rejected',
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}
