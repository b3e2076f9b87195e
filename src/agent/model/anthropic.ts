import Anthropic from '@anthropic-ai/sdk';
import { modelInfo } from '../../protocol/models';
import type { Connection } from './connection';
import { withoutDeferral } from './deferral';
import { toModelError } from './errors';
import type { Model, ModelRequest } from './model';
import { ReplyBuilder } from './reply';

const MAX_OUTPUT_TOKENS = 64_000;
const THINKING_BUDGET_TOKENS = 16_000;
/** The service pings while it thinks, so this much silence means a dead connection. */
const IDLE_TIMEOUT_MS = 120_000;

export function anthropicModel(connection: Connection): Model {
  const client = new Anthropic({
    // With no explicit credential or address, the SDK would take one from the environment.
    ...connection.credential,
    baseURL: connection.baseUrl,
    // The core retries, where the user can see and stop it.
    maxRetries: 0,
    streamIdleTimeout: IDLE_TIMEOUT_MS,
    openTelemetry: false,
    logLevel: 'off',
  });
  return {
    async stream(request, signal, onEvent) {
      try {
        const builder = new ReplyBuilder(modelInfo(request.model), onEvent);
        // Raw events, because the SDK's helper makes a cut-off tool input look whole.
        for await (const event of await client.messages.create(parameters(request), { signal })) builder.add(event);
        signal.throwIfAborted();
        return builder.finish();
      } catch (error) {
        signal.throwIfAborted();
        throw toModelError(error, connection);
      }
    },
  };
}

function parameters(request: ModelRequest): Anthropic.MessageCreateParamsStreaming {
  const info = modelInfo(request.model);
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
