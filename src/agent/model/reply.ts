import type Anthropic from '@anthropic-ai/sdk';
import { WEB_SEARCH_USD, type ModelInfo } from '../../protocol/models';
import { isObject } from '../../protocol/values';
import type { Usage } from '../../store/entries';
import { ModelError, type Reply, type StreamEvent } from './model';

const CUT_OFF_REASONS = ['max_tokens', 'model_context_window_exceeded'];

/** Gathers stream events into a reply that is safe to store and to send back. Unknown events are passed over. */
export class ReplyBuilder {
  private readonly blocks: Anthropic.ContentBlock[] = [];
  private readonly inputs = new Map<Anthropic.ContentBlock, string>();
  private usage: Partial<Anthropic.Usage> = {};
  private ending?: Anthropic.RawMessageDeltaEvent.Delta;
  private complete = false;

  constructor(
    private readonly model: ModelInfo,
    private readonly onEvent: (event: StreamEvent) => void,
  ) {}

  add(event: Anthropic.RawMessageStreamEvent): void {
    switch (event.type) {
      case 'message_start':
        this.usage = event.message.usage;
        break;
      case 'content_block_start': {
        const { index, content_block: block } = event;
        this.blocks[index] = block;
        if (block.type === 'tool_use') this.onEvent({ type: 'call', index, id: block.id, name: block.name });
        break;
      }
      case 'content_block_delta':
        this.addDelta(event);
        break;
      case 'message_delta':
        this.ending = event.delta;
        this.usage = {
          ...this.usage,
          ...Object.fromEntries(Object.entries(event.usage ?? {}).filter(([, value]) => value !== null)),
        };
        break;
      case 'message_stop':
        this.complete = true;
        break;
    }
  }

  finish(): Reply {
    // The SDK ends its iteration without complaint when the connection closes early.
    if (!this.complete) throw new ModelError('The reply broke off before its end.', 'transient');
    const stopReason = this.ending?.stop_reason ?? 'end_turn';
    const blocks = this.blocks.filter((block) => block !== undefined);
    // Even input that parses may be only the start of what was meant.
    if (CUT_OFF_REASONS.includes(stopReason) && blocks.at(-1)?.type.endsWith('tool_use')) blocks.pop();
    const malformedCalls: string[] = [];
    const content = blocks.flatMap((block): Anthropic.ContentBlockParam | [] => {
      if (block.type === 'text') return block.text.trim() ? { type: 'text', text: block.text.toWellFormed() } : [];
      if (block.type === 'thinking') return block.signature ? block : [];
      if (block.type !== 'tool_use' && block.type !== 'server_tool_use') return block;
      const input = parseInput(this.inputs.get(block) || JSON.stringify(block.input));
      if (!input) malformedCalls.push(block.id);
      return { ...block, input: input ?? {} };
    });
    // A message cannot end on thinking.
    while (content.at(-1)?.type.endsWith('thinking')) content.pop();
    const stopDetail = this.ending?.stop_details?.explanation ?? undefined;
    return { content, stopReason, stopDetail, malformedCalls, usage: priced(this.usage, this.model) };
  }

  private addDelta({ index, delta }: Anthropic.RawContentBlockDeltaEvent): void {
    const block = this.blocks[index];
    if (!block) return;
    if (delta.type === 'input_json_delta') {
      this.inputs.set(block, (this.inputs.get(block) ?? '') + delta.partial_json);
    } else if (delta.type === 'text_delta' && block.type === 'text') {
      block.text += delta.text;
      this.onEvent({ type: 'text', index, text: delta.text });
    } else if (delta.type === 'thinking_delta' && block.type === 'thinking') {
      block.thinking += delta.thinking;
      this.onEvent({ type: 'thinking', index, text: delta.thinking });
    } else if (delta.type === 'signature_delta' && block.type === 'thinking') {
      block.signature = delta.signature;
    }
  }
}

/** Half a surrogate pair could be neither written to a file nor sent back. */
function parseInput(json: string): object | undefined {
  try {
    const value: unknown = JSON.parse(json, (key, part: unknown) => {
      if (!key.isWellFormed() || (typeof part === 'string' && !part.isWellFormed())) throw new SyntaxError();
      return part;
    });
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function priced(usage: Partial<Anthropic.Usage>, model: ModelInfo): Usage {
  const input = usage.input_tokens ?? 0;
  const output = usage.output_tokens ?? 0;
  const cacheRead = usage.cache_read_input_tokens ?? 0;
  const cacheWrite = usage.cache_creation_input_tokens ?? 0;
  const hourWrite = usage.cache_creation?.ephemeral_1h_input_tokens ?? 0;
  const isLong = input + cacheRead + cacheWrite > (model.longPrompt?.aboveTokens ?? Infinity);
  const prices = isLong ? model.longPrompt?.prices : model.prices;
  const billedInput = input + (cacheWrite - hourWrite) * 1.25 + hourWrite * 2;
  const costUsd = prices
    ? (billedInput * prices.input + output * prices.output + cacheRead * prices.cacheRead) / 1e6
    : 0;
  const searchesUsd = (usage.server_tool_use?.web_search_requests ?? 0) * WEB_SEARCH_USD;
  return { input, output, cacheRead, cacheWrite, costUsd: costUsd + searchesUsd };
}
