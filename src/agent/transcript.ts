import type { Item, ToolItem, UserItem } from '../protocol/items';
import type { Entry, EntryOf } from '../store/entries';

/** A streamed block and its logged form share this id, so the one replaces the other in place. */
export function blockItemId(stepId: string, index: number): string {
  return `${stepId}-${index}`;
}

export function waitingCallItem(id: string, name: string): ToolItem {
  return { kind: 'tool', id, name, state: 'waiting', subject: '', text: '' };
}

export const FIX_OFFER_ID = 'new-problems';

/** The row that an entry takes away. After a rewind, the errors of an offer may be gone. */
export function itemRemovedBy({ type }: Entry): string | undefined {
  return type === 'offerWithdrawn' || type === 'rewound' ? FIX_OFFER_ID : undefined;
}

/** The transcript rows that an entry adds or replaces. */
export function itemsOf(entry: Entry): Item[] {
  switch (entry.type) {
    case 'user':
      return [userItem(entry)];
    case 'assistant':
      return entry.content.flatMap((block, index): Item | [] => {
        const id = blockItemId(entry.stepId, index);
        if (block.type === 'text') return { kind: 'reply', id, text: block.text };
        if (block.type === 'thinking' && block.thinking) return { kind: 'thinking', id, text: block.thinking };
        return block.type === 'tool_use' ? waitingCallItem(block.id, block.name) : [];
      });
    case 'compaction':
      return [{ kind: 'summary', id: entry.id, text: entry.summary }];
    case 'result':
      return [withImages(entry)];
    case 'shown':
    case 'agent':
      return [entry.item];
    default:
      return [];
  }
}

function userItem({ id, message: { text, chips, attachments } }: EntryOf<'user'>): UserItem {
  const images = attachments.flatMap((given) => (given.kind === 'image' ? addressOf(given.mediaType, given.data) : []));
  return { kind: 'user', id, text, chips, ...(images.length > 0 && { images }) };
}

function addressOf(mediaType: string, base64: string): string {
  return `data:${mediaType};base64,${base64}`;
}

/** Taken from the result, so that the log holds an image once. */
function withImages({ item, content }: EntryOf<'result'>): ToolItem {
  const sources =
    typeof content === 'string' ? [] : content.flatMap((part) => (part.type === 'image' ? part.source : []));
  const images = sources.flatMap((source) =>
    source.type === 'base64' ? addressOf(source.media_type, source.data) : [],
  );
  return images.length > 0 ? { ...item, images } : item;
}
