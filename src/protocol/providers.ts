export interface ProviderInfo {
  name: string;
  /** Only for a server that is compatible with the Messages API: its usual address. */
  usualUrl?: string;
}

const NAMED = {
  anthropic: { name: 'Anthropic API' },
  vscode: { name: 'VS Code’s language models' },
  ollama: { name: 'Ollama', usualUrl: 'http://localhost:11434' },
  lmstudio: { name: 'LM Studio', usualUrl: 'http://localhost:1234' },
  llamacpp: { name: 'llama.cpp', usualUrl: 'http://localhost:8080' },
  openrouter: { name: 'OpenRouter', usualUrl: 'https://openrouter.ai/api' },
  litellm: { name: 'LiteLLM', usualUrl: 'http://localhost:4000' },
  bedrock: { name: 'Amazon Bedrock' },
  vertex: { name: 'Google Vertex AI' },
  foundry: { name: 'Microsoft Foundry' },
};

export type ProviderId = keyof typeof NAMED;
export const PROVIDERS: Record<ProviderId, ProviderInfo> = NAMED;

export function isProvider(id: string): id is ProviderId {
  return Object.hasOwn(PROVIDERS, id);
}
