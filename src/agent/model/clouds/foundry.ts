import { AnthropicFoundry } from '@anthropic-ai/foundry-sdk';
import { clientOptions, modelThrough } from '../anthropic';
import type { Model } from '../model';
import { cloudDialect, missing } from './cloud';

export function foundryModel(env: NodeJS.ProcessEnv): Model {
  const apiKey = env.ANTHROPIC_FOUNDRY_API_KEY?.trim() || missing('Foundry needs ANTHROPIC_FOUNDRY_API_KEY.');
  const baseURL = env.ANTHROPIC_FOUNDRY_BASE_URL || null;
  const resource = baseURL
    ? null
    : env.ANTHROPIC_FOUNDRY_RESOURCE ||
      missing('Foundry needs ANTHROPIC_FOUNDRY_RESOURCE or ANTHROPIC_FOUNDRY_BASE_URL.');
  const client = new AnthropicFoundry({ ...clientOptions(), apiKey, baseURL, resource });
  return modelThrough(client, cloudDialect(env), apiKey);
}
