import type Anthropic from '@anthropic-ai/sdk';
import type { ModelInfo } from '../../protocol/models';
import { withoutDeferral } from './deferral';
import type { ModelRequest } from './model';

const MAX_OUTPUT_TOKENS = 64_000;
const THINKING_BUDGET_TOKENS = 16_000;

export function parametersOf(request: ModelRequest, info: ModelInfo): Anthropic.MessageCreateParamsStreaming {
  const { effort, system, tools, messages, cacheLifetime } = info.noDeferral ? withoutDeferral(request) : request;
  const cache = cacheLifetime && ({ type: 'ephemeral', ttl: cacheLifetime === '1h' ? '1h' : undefined } as const);
  return {
    model: info.id,
    max_tokens: Math.min(info.outputTokens, MAX_OUTPUT_TOKENS),
    stream: true,
    // One breakpoint that other conversations share, and one that follows the newest message.
    system: [{ type: 'text', text: system, cache_control: cache }],
    cache_control: cache,
    tools: tools.length > 0 ? tools : undefined,
    messages,
    // What the model says between tool calls arrives as thinking, and is empty unless summaries are asked for.
    ...(info.thinking === 'adaptive' && { thinking: { type: 'adaptive', display: 'summarized' } }),
    ...(info.thinking === 'budget' && { thinking: { type: 'enabled', budget_tokens: THINKING_BUDGET_TOKENS } }),
    ...(effort && info.efforts.includes(effort) && { output_config: { effort } }),
  };
}
