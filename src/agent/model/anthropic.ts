import type Anthropic from '@anthropic-ai/sdk';
// The client without its hundreds of resources, which halves what is loaded before the first request.
import { BaseAnthropic, type ClientOptions } from '@anthropic-ai/sdk/client';
import { modelInfo, type ModelInfo } from '../../protocol/models';
import { breathe } from '../../store/breathe';
import { parametersOf } from './body';
import { jsonOf } from './body-json';
import { headersFrom, type Connection } from './connection';
import { toModelError } from './errors';
import type { Model, ModelRequest } from './model';
import { ReplyBuilder } from './reply';

/** The service pings while it thinks, so this much silence means a dead connection. */
const IDLE_TIMEOUT_MS = 120_000;
const GREETING_TIMEOUT_MS = 10_000;

/** How one provider wants a request written. */
export type Dialect = (request: ModelRequest) => { info: ModelInfo; body: Blob | Buffer | object };

type CommonOptions = Pick<
  ClientOptions,
  'maxRetries' | 'fetchOptions' | 'streamIdleTimeout' | 'openTelemetry' | 'logLevel' | 'defaultHeaders'
>;

export function clientOptions(headers: Record<string, string> = {}): CommonOptions {
  // The SDK would add the process's ANTHROPIC_CUSTOM_HEADERS, whatever the server.
  const withheld = Object.fromEntries(Object.keys(headersFrom(process.env)).map((name) => [name, undefined]));
  return {
    defaultHeaders: { ...withheld, ...headers },
    // The core retries, where the user can see and stop it.
    maxRetries: 0,
    streamIdleTimeout: IDLE_TIMEOUT_MS,
    // A redirect would take the key to another server. Refusing them also spares `fetch` a copy of each request.
    fetchOptions: { redirect: 'error', window: null },
    openTelemetry: false,
    logLevel: 'off',
  };
}

const native: Dialect = (request) => {
  const info = modelInfo(request.model);
  return { info, body: jsonOf(parametersOf(request, info)) };
};

export function anthropicModel({ baseUrl, credential, headers }: Connection): Model {
  // With no explicit credential or address, the SDK would take one from the environment.
  const client = new BaseAnthropic({ ...clientOptions(headers), ...credential, baseURL: baseUrl });
  return modelThrough(client, native, Object.values(credential).join(''));
}

export function profileModel(baseURL: string, config: ClientOptions['config'], headers: Record<string, string>): Model {
  return modelThrough(new BaseAnthropic({ ...clientOptions(headers), config, baseURL }), native);
}

/** `secret` is kept out of error messages. */
export function modelThrough(
  client: Pick<BaseAnthropic, 'post' | 'baseURL'>,
  dialect: Dialect,
  secret?: string,
): Model {
  return {
    // Node loads all of `fetch` when any part of it is first used.
    warmUp: () => void new Headers(),
    connect() {
      // Not HEAD, after which `fetch` closes the connection.
      fetch(client.baseURL, { method: 'OPTIONS', redirect: 'manual', signal: AbortSignal.timeout(GREETING_TIMEOUT_MS) })
        .then((response) => response.body?.pipeTo(new WritableStream()))
        .catch(() => {});
    },
    async stream(request, signal, onEvent) {
      try {
        const { info, body } = dialect(request);
        const builder = new ReplyBuilder(info, onEvent);
        // Raw events, because the SDK's helper makes a cut-off tool input look whole.
        const events = await client.post<AsyncIterable<Anthropic.RawMessageStreamEvent>>('/v1/messages', {
          body,
          headers: body instanceof Blob || Buffer.isBuffer(body) ? { 'content-type': 'application/json' } : undefined,
          stream: true,
          signal,
        });
        for await (const event of events) {
          builder.add(event);
          // After a stall, thousands may have arrived at once.
          await breathe();
        }
        signal.throwIfAborted();
        return builder.finish();
      } catch (error) {
        signal.throwIfAborted();
        throw toModelError(error, client.baseURL, secret);
      }
    },
  };
}
