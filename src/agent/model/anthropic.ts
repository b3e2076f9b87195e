import type Anthropic from '@anthropic-ai/sdk';
// The client without its hundreds of resources, which halves what is loaded before the first request.
import { BaseAnthropic } from '@anthropic-ai/sdk/client';
import { modelInfo } from '../../protocol/models';
import { jsonOf, parametersOf } from './body';
import type { Connection } from './connection';
import { toModelError } from './errors';
import type { Model } from './model';
import { ReplyBuilder } from './reply';

/** The service pings while it thinks, so this much silence means a dead connection. */
const IDLE_TIMEOUT_MS = 120_000;

export function anthropicModel(connection: Connection): Model {
  const client = new BaseAnthropic({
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
        const events = await client.post<AsyncIterable<Anthropic.RawMessageStreamEvent>>('/v1/messages', {
          body: jsonOf(parametersOf(request)),
          headers: { 'content-type': 'application/json' },
          stream: true,
          signal,
        });
        for await (const event of events) builder.add(event);
        signal.throwIfAborted();
        return builder.finish();
      } catch (error) {
        signal.throwIfAborted();
        throw toModelError(error, connection);
      }
    },
  };
}
