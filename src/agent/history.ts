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
  readonly messages: Message[] = [];
  private readonly openCalls = new Set<string>();
  private unsentWords = 0;

  /** Whether a `context` entry must come before the next request. */
  get needsClosing(): boolean {
    return this.unsentWords > 0 || this.openCalls.size > 0;
  }

  apply(entry: Entry): void {
    switch (entry.type) {
      case 'user':
        this.closeCalls();
        this.userBlocks().push(textBlock(entry.message.text));
        this.unsentWords++;
        break;
      case 'context': {
        this.closeCalls();
        const added = entry.items.map((item) => textBlock(item.text));
        if (added.length > 0) this.userBlocks().splice(this.userBlocks().length - this.unsentWords, 0, ...added);
        this.unsentWords = 0;
        break;
      }
      case 'assistant':
        if (entry.content.length === 0) break;
        this.closeCalls();
        this.unsentWords = 0;
        this.messages.push({ role: 'assistant', content: entry.content });
        for (const block of entry.content) if (block.type === 'tool_use') this.openCalls.add(block.id);
        break;
      case 'result':
        this.answer(entry.callId, entry.content, entry.item.state !== 'done');
        break;
    }
  }

  private closeCalls(): void {
    for (const id of this.openCalls) this.answer(id, UNKNOWN_OUTCOME, true);
  }

  private answer(id: string, given: ResultContent, failed: boolean): void {
    if (!this.openCalls.delete(id)) return;
    const content =
      typeof given === 'string'
        ? given.toWellFormed()
        : given.map((part) => (part.type === 'text' ? textBlock(part.text) : part));
    this.userBlocks().push({ type: 'tool_result', tool_use_id: id, content, ...(failed && { is_error: true }) });
  }

  private userBlocks(): Block[] {
    if (this.messages.at(-1)?.role !== 'user') this.messages.push({ role: 'user', content: [] });
    return this.messages.at(-1)!.content;
  }
}

/** The API rejects half of a surrogate pair, which any cut to length can leave. */
function textBlock(text: string): Anthropic.TextBlockParam {
  return { type: 'text', text: text.toWellFormed() };
}
