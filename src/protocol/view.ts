import { changeKey, type FileChange } from './changes';
import type { ConversationEvent, ConversationStatus, Snapshot } from './events';
import type { Item } from './items';

/** A screenful, which is what goes first of a long conversation. */
export const FIRST_ROWS = 15;
/** A tool's live output keeps only its end; the finished call replaces it. */
const LIVE_OUTPUT_CHARACTERS = 30_000;

/** What the events of a conversation fold into, on both sides of the channel. Values are replaced, never changed. */
export class View {
  status: ConversationStatus;
  items = new Map<string, Item>();
  changes = new Map<string, FileChange>();
  /** Earlier rows are still to come. */
  partial = false;

  constructor(snapshot: Snapshot) {
    this.status = snapshot.status;
    this.apply({ type: 'snapshot', snapshot });
  }

  apply(event: ConversationEvent): void {
    switch (event.type) {
      case 'snapshot':
        this.status = event.snapshot.status;
        this.items = new Map(event.snapshot.items.map((item) => [item.id, item]));
        this.changes = new Map(event.snapshot.changes.map((change) => [changeKey(change), change]));
        this.partial = event.snapshot.partial ?? false;
        break;
      case 'earlier':
        this.items = new Map([...event.items, ...this.items.values()].map((item) => [item.id, item]));
        this.partial = event.partial;
        break;
      case 'status':
        this.status = { ...this.status, ...event.patch };
        break;
      case 'item':
        this.items.set(event.item.id, event.item);
        break;
      case 'append': {
        const item = this.items.get(event.id);
        if (!item) break;
        const text = item.text + event.text;
        this.items.set(item.id, { ...item, text: item.kind === 'tool' ? text.slice(-LIVE_OUTPUT_CHARACTERS) : text });
        break;
      }
      case 'removeItem':
        this.items.delete(event.id);
        break;
      case 'change':
        this.changes.set(changeKey(event.change), event.change);
        break;
      case 'removeChange':
        this.changes.delete(event.key);
        break;
    }
  }

  snapshot(): Snapshot {
    return { status: this.status, items: [...this.items.values()], changes: [...this.changes.values()] };
  }
}
