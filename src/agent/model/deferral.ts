import type Anthropic from '@anthropic-ai/sdk';
import type { ModelRequest } from './model';

/** For a model without deferral, in a conversation that found tools under one with it. */
export function withoutDeferral(request: ModelRequest): ModelRequest {
  if (!request.tools.some((tool) => 'defer_loading' in tool)) return request;
  return {
    ...request,
    tools: request.tools.map((tool) => ({ ...tool, defer_loading: undefined })),
    messages: request.messages.map((message) =>
      typeof message.content === 'string' ? message : { ...message, content: message.content.map(inWords) },
    ) as ModelRequest['messages'],
  };
}

function inWords<Block extends { type: string }>(block: Block): Block {
  if (block.type !== 'tool_result') return block;
  const { content } = block as Block & Anthropic.ToolResultBlockParam;
  const parts = Array.isArray(content) ? content : [];
  const names = parts.flatMap((part) => (part.type === 'tool_reference' ? part.tool_name : []));
  return names.length > 0 ? { ...block, content: `Loaded: ${names.join(', ')}` } : block;
}
