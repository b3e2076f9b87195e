import type Anthropic from '@anthropic-ai/sdk';
import type { Entry, ResultContent } from '../store/entries';

type Block = Anthropic.ContentBlockParam;
export type Message = { role: 'user' | 'assistant'; content: Block[] };

const UNKNOWN_OUTCOME = 'Interrupted. Whether this call took effect is unknown; check before you repeat it.';

/**
 * L5, folded from the log. The same entries always give the same bytes, and the result is always valid: a call that
 * never got its result is given one, and a result without its call is left out.
 */
export class History {
  messages: Message[] = [];
  /** Every call id that the conversation has used. */
  readonly callIds = new Set<string>();
  private readonly openCalls = new Set<string>();
  private unsentWords = 0;
  /** Those of the message that is being worked on, which compaction keeps. */
  private latestImages: Block[] = [];

  /** Whether a `context` entry must come before the next request. */
  get needsClosing(): boolean {
    return this.unsentWords > 0 || this.openCalls.size > 0;
  }

  get hasMedia(): boolean {
    const parts = (block: Block): { type: string }[] =>
      block.type === 'tool_result' && Array.isArray(block.content) ? block.content : [block];
    return this.messages.some((message) => message.content.flatMap(parts).some(isMedia));
  }

  /** The messages with every call answered, for a request that is not logged. */
  closed(): Message[] {
    const content = [...this.openCalls].map((id) => resultBlock(id, UNKNOWN_OUTCOME, true));
    if (content.length === 0) return this.messages;
    const last = this.messages.at(-1)!;
    const earlier = last.role === 'user' ? this.messages.slice(0, -1) : this.messages;
    return [...earlier, { role: 'user', content: [...(last.role === 'user' ? last.content : []), ...content] }];
  }

  apply(entry: Entry): void {
    switch (entry.type) {
      case 'user':
        this.closeCalls();
        this.latestImages = entry.message.attachments.flatMap((given): Block | [] =>
          given.kind === 'image'
            ? { type: 'image', source: { type: 'base64', media_type: given.mediaType, data: given.data } }
            : [],
        );
        this.userBlocks().push(...this.latestImages, textBlock(entry.message.text));
        this.unsentWords += this.latestImages.length + 1;
        break;
      case 'turnEnded':
        this.latestImages = [];
        break;
      case 'context': {
        this.closeCalls();
        const added = entry.items.flatMap(({ text, media = [] }) => [textBlock(text), ...media]);
        if (added.length > 0) this.userBlocks().splice(this.userBlocks().length - this.unsentWords, 0, ...added);
        this.unsentWords = 0;
        break;
      }
      case 'assistant':
        if (entry.content.length === 0) break;
        this.closeCalls();
        this.unsentWords = 0;
        this.messages.push({ role: 'assistant', content: entry.content });
        for (const block of entry.content.filter((part) => part.type === 'tool_use')) {
          this.openCalls.add(block.id);
          this.callIds.add(block.id);
        }
        break;
      case 'result':
        this.answer(entry.callId, entry.content, entry.item.state !== 'done');
        break;
      case 'compaction':
        this.messages = [{ role: 'user', content: [textBlock(entry.text), ...this.latestImages] }];
        this.openCalls.clear();
        this.unsentWords = 0;
        break;
      case 'repair':
        if (entry.mediaIn === 'all' || entry.mediaIn.length > 0) this.latestImages = [];
        this.messages = this.messages.map(({ role, content }, index) => {
          const kept = content.filter((block) => !block.type.endsWith('thinking'));
          return {
            role,
            content: entry.mediaIn === 'all' || entry.mediaIn.includes(index) ? kept.map(withoutMedia) : kept,
          };
        });
        break;
    }
  }

  private closeCalls(): void {
    for (const id of this.openCalls) this.answer(id, UNKNOWN_OUTCOME, true);
  }

  private answer(id: string, content: ResultContent, failed: boolean): void {
    if (this.openCalls.delete(id)) this.userBlocks().push(resultBlock(id, content, failed));
  }

  private userBlocks(): Block[] {
    if (this.messages.at(-1)?.role !== 'user') this.messages.push({ role: 'user', content: [] });
    return this.messages.at(-1)!.content;
  }
}

function resultBlock(id: string, given: ResultContent, failed: boolean): Block {
  const content =
    typeof given === 'string'
      ? given.toWellFormed() || '[nothing]'
      : given.map((part) => (part.type === 'text' ? textBlock(part.text) : part));
  return { type: 'tool_result', tool_use_id: id, content, ...(failed && { is_error: true }) };
}

function isMedia({ type }: { type: string }): boolean {
  return type === 'image' || type === 'document';
}

function withoutMedia(block: Block): Block {
  const note = textBlock('[An image or PDF stood here. The service did not accept it.]');
  if (block.type !== 'tool_result' || !Array.isArray(block.content)) return isMedia(block) ? note : block;
  return { ...block, content: block.content.map((part) => (isMedia(part) ? note : part)) };
}

/** The API rejects blank text, and half of a surrogate pair, which any cut to length can leave. */
function textBlock(text: string): Anthropic.TextBlockParam {
  return { type: 'text', text: text.trim() ? text.toWellFormed() : '[nothing]' };
}
