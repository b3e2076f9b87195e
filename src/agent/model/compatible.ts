import { BaseAnthropic } from '@anthropic-ai/sdk/client';
import { APIError } from '@anthropic-ai/sdk/core/error';
import * as z from 'zod';
import { plainModel, type ModelInfo } from '../../protocol/models';
import { PROVIDERS, type ProviderId } from '../../protocol/providers';
import { clientOptions, modelThrough, type Dialect } from './anthropic';
import { parametersOf } from './body';
import { toModelError } from './errors';
import type { Model } from './model';
import { plainRequest } from './plain';

export interface Server {
  provider: ProviderId;
  baseUrl: string;
  apiKey?: string;
  /** The user's word on the size of the context, which overrides the server's. */
  contextTokens?: number;
}

const ASSUMED_CONTEXT_TOKENS = 32_768;
const LIST_TIMEOUT_MS = 10_000;
/** A local server is silent while it loads a model and reads a long prompt. */
const IDLE_TIMEOUT_MS = 600_000;

const size = z.number().positive().optional().catch(undefined);
const listSchema = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      context_length: size,
      max_input_tokens: size,
      max_model_len: size,
      supported_parameters: z.array(z.string()).nullish(),
    }),
  ),
});

/** Where a local server tells the size that it runs a model with, which is often far below the model's own limit. */
const RUNNING_SIZES: Partial<Record<ProviderId, [path: string, sizes: z.ZodType<(id: string) => number | undefined>]>> =
  {
    ollama: [
      '/api/ps',
      z.object({ models: z.array(z.object({ name: z.string(), context_length: size })) }).transform(
        ({ models }) =>
          (id: string) =>
            models.find(({ name }) => name === id)?.context_length,
      ),
    ],
    lmstudio: [
      '/api/v0/models',
      z.object({ data: z.array(z.object({ id: z.string(), loaded_context_length: size })) }).transform(
        ({ data }) =>
          (id: string) =>
            data.find((model) => model.id === id)?.loaded_context_length,
      ),
    ],
    llamacpp: [
      '/props',
      z
        .object({ default_generation_settings: z.object({ n_ctx: size }) })
        .transform((props) => () => props.default_generation_settings.n_ctx),
    ],
  };

function clientFor({ baseUrl, apiKey = 'none' }: Server): BaseAnthropic {
  // Given no key at all, the SDK would send the environment's.
  return new BaseAnthropic({ ...clientOptions(), streamIdleTimeout: IDLE_TIMEOUT_MS, apiKey, baseURL: baseUrl });
}

/** The models that can chat and call tools. Empty for a server that lists none. */
export async function listModels(server: Server): Promise<ModelInfo[]> {
  const client = clientFor(server);
  // With this header OpenRouter and LiteLLM may answer in another shape.
  const get = (path: string): Promise<unknown> =>
    client.get(path, { timeout: LIST_TIMEOUT_MS, headers: { 'anthropic-version': null } });
  const [path, sizes] = RUNNING_SIZES[server.provider] ?? [];
  const [listed, running] = await Promise.all([
    get('/v1/models').catch((error: unknown) => {
      if (!(error instanceof APIError && error.status === 404))
        throw toModelError(error, server.baseUrl, server.apiKey);
    }),
    path && get(path).catch(() => undefined),
  ]);
  const runningSize = sizes?.safeParse(running).data;
  return (listSchema.safeParse(listed).data?.data ?? [])
    .filter(({ id, supported_parameters: takes }) => !/embed/i.test(id) && (takes?.includes('tools') ?? true))
    .map(({ id, context_length, max_input_tokens, max_model_len }) => {
      const told = runningSize?.(id) ?? context_length ?? max_input_tokens ?? max_model_len;
      return plainModel(id, server.contextTokens ?? told ?? ASSUMED_CONTEXT_TOKENS);
    });
}

export function compatibleModel(server: Server): Model {
  const dialect: Dialect = (request) => {
    const info = request.info ?? plainModel(request.model, server.contextTokens ?? ASSUMED_CONTEXT_TOKENS);
    return { info, body: parametersOf(plainRequest(request, PROVIDERS[server.provider].name), info) };
  };
  return modelThrough(clientFor(server), dialect, server.apiKey);
}
