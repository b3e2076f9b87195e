import type Anthropic from '@anthropic-ai/sdk';
import type { InspectedItem } from '../../protocol/inspection';
import { shortened } from '../../protocol/wording';
import type { ContextItem, Entry, Usage } from '../../store/entries';
import { History } from '../history';
import { promptTokensOf } from './costs';

export interface Piece extends InspectedItem {
  text: string;
}

type Block = Anthropic.ContentBlockParam;
type Described = Omit<Piece, 'id' | 'tokens'> & { media?: number };

const CHARACTERS_PER_TOKEN = 3.5;
const TOKENS_PER_IMAGE = 1500;
const LABEL_CHARACTERS = 80;

/** The next request, taken apart. It is folded by the same `History` that makes requests, so the texts are exact. */
export function piecesOf(entries: Entry[]): Piece[] {
  const history = new History();
  const known = new Map<string, Described>();
  const calls = new Map<string, Pick<Piece, 'label' | 'file'>>();
  const declared: Piece[] = [];
  let measured: { usage: Usage; messages: number; declared: number } | undefined;
  const declare = (described: Described): number => declared.push(pieceOf(`prefix-${declared.length}`, described));
  for (const entry of entries) {
    if (entry.type === 'assistant' && promptTokensOf(entry.usage) > 0)
      measured = { usage: entry.usage, messages: history.messages.length, declared: declared.length };
    history.apply(entry);
    if (entry.type === 'prefix') {
      declare({ layer: 1, label: 'System prompt', why: 'Fixed when the conversation began', text: entry.system });
      for (const tool of entry.tools) declare(toolPiece(tool, 'A core tool, always declared'));
    } else if (entry.type === 'toolsFound') {
      for (const tool of entry.tools) declare(toolPiece(tool, 'Found through ToolSearch'));
    } else if (entry.type === 'context') {
      for (const item of entry.items) known.set(item.text.toWellFormed(), contextPiece(item));
    } else if (entry.type === 'result') {
      calls.set(entry.callId, { label: `${entry.item.name} ${entry.item.subject}`, file: entry.item.path });
    } else if (entry.type === 'compaction') {
      known.set(entry.text, { layer: 5, label: 'Summary', why: 'Stands in for the earlier history', text: entry.text });
      measured = undefined;
    }
  }

  const messages = history.messages.map(({ role, content }, index) =>
    content.map((block, position) => {
      const described = role === 'user' && block.type === 'text' ? known.get(block.text) : undefined;
      return pieceOf(`${index}-${position}`, described ?? blockPiece(block, role, calls));
    }),
  );
  if (measured) {
    const prompt = [...declared.slice(0, measured.declared), ...messages.slice(0, measured.messages).flat()];
    scale(prompt, promptTokensOf(measured.usage));
    if (history.messages[measured.messages]?.role === 'assistant')
      scale(messages[measured.messages]!, measured.usage.output);
  }
  return [...declared, ...messages.flat()];
}

function pieceOf(id: string, { media = 0, ...described }: Described): Piece {
  const tokens = Math.ceil(described.text.length / CHARACTERS_PER_TOKEN) + media * TOKENS_PER_IMAGE;
  return { ...described, id, tokens, label: shortened(described.label, LABEL_CHARACTERS).replace(/\s+/g, ' ').trim() };
}

/** Rounds the running sum, so that the pieces add up to exactly the total. */
function scale(pieces: Piece[], total: number): void {
  const factor = total / (pieces.reduce((sum, piece) => sum + piece.tokens, 0) || 1);
  let sum = 0;
  for (const piece of pieces) {
    const before = Math.round(sum * factor);
    sum += piece.tokens;
    piece.tokens = Math.round(sum * factor) - before;
  }
}

function toolPiece(tool: Anthropic.ToolUnion, why: string): Described {
  return { layer: 3, label: 'name' in tool ? tool.name : tool.type, why, text: JSON.stringify(tool) };
}

function contextPiece({ layer, label, file, why, text }: ContextItem): Described {
  return { layer, label, file, why, text };
}

function blockPiece(block: Block, role: string, calls: Map<string, Pick<Piece, 'label' | 'file'>>): Described {
  const words = (why: string, text: string): Described => ({ layer: 5, label: text || why, why, text });
  switch (block.type) {
    case 'text':
      return words(role === 'user' ? 'Your message' : 'Reply', block.text);
    case 'thinking':
      return words('Thinking', block.thinking);
    case 'tool_use':
      return { label: block.name, ...calls.get(block.id), layer: 5, why: 'Call', text: JSON.stringify(block.input) };
    case 'tool_result': {
      const { content = '' } = block;
      const parts = typeof content === 'string' ? [{ type: 'text' as const, text: content }] : content;
      const text = parts.map(textOf).join('\n');
      const media = parts.filter((part) => 'source' in part).length;
      return { label: 'Result', ...calls.get(block.tool_use_id), layer: 5, why: 'Result', text, media };
    }
    default:
      return { ...words('Not text', textOf(block)), media: Number('source' in block) };
  }
}

function textOf(part: { type: string; text?: string; tool_name?: string }): string {
  return part.text ?? `[${part.tool_name ?? part.type}]`;
}
