import type Anthropic from '@anthropic-ai/sdk';
import { withoutDeferral } from './deferral';
import { ModelError, type ModelRequest } from './model';

type Block = Anthropic.ContentBlockParam;

export function refuseServerTools({ tools }: ModelRequest, providerName: string): void {
  if (tools.some((tool) => tool.type?.startsWith('web_search')))
    throw new ModelError(`${providerName} has no web search. WebFetch can still read a page.`, 'rejected');
}

/** A request with only what every provider knows: text, images, and tools that run here. */
export function plainRequest(request: ModelRequest, providerName: string): ModelRequest {
  refuseServerTools(request, providerName);
  const { model, system, tools, messages } = withoutDeferral(request);
  const plain = messages.map(({ role, content }) => ({
    role,
    content: typeof content === 'string' ? content : content.flatMap(plainBlock),
  }));
  return { model, system, tools, messages: plain as Anthropic.MessageParam[] };
}

function plainBlock(block: Block): Block[] {
  if (block.type.endsWith('thinking')) return [];
  if (block.type === 'document') return [{ type: 'text', text: '[A PDF stood here. This model cannot read one.]' }];
  if (block.type === 'tool_use') return [{ type: 'tool_use', id: block.id, name: block.name, input: block.input }];
  if (block.type !== 'tool_result' || !Array.isArray(block.content)) return [block];
  return [{ ...block, content: (block.content as Block[]).flatMap(plainBlock) as typeof block.content }];
}
