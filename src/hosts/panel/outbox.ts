import type { PanelEvent, Snapshot } from '../../protocol/events';
import type { Item } from '../../protocol/items';
import { FIRST_ROWS, View } from '../../protocol/view';

const FRAME_MS = 16;
/** Of a transcript with more rows than this, a screenful goes first, and the earlier rows follow in pieces. */
const ROWS_AT_ONCE = 200;
const PIECE_CHARACTERS = 400_000;

/** Posts the first event at once, and what follows in one batch a frame, so that a flood cannot swamp the panel. */
export class Outbox {
  private waiting: PanelEvent[] = [];
  private cooling = false;
  /** The rows of the last snapshot that have yet to go. */
  private unsent?: View;

  constructor(
    private readonly post: (events: PanelEvent[]) => void,
    private readonly endFirst = true,
  ) {}

  add(event: PanelEvent): void {
    const last = this.waiting.at(-1);
    if (event.type === 'snapshot') {
      this.waiting.push({ ...event, snapshot: this.endOf(event.snapshot) });
    } else if (isOfRow(event) && this.unsent?.items.has(event.type === 'item' ? event.item.id : event.id)) {
      this.unsent.apply(event);
    } else if (event.type === 'append' && last?.type === 'append' && last.id === event.id) {
      this.waiting[this.waiting.length - 1] = { ...last, text: last.text + event.text };
    } else {
      this.waiting.push(event);
    }
    if (this.cooling) return;
    this.cooling = true;
    queueMicrotask(() => this.flush());
  }

  private endOf(snapshot: Snapshot): Snapshot {
    const { items } = snapshot;
    this.unsent = undefined;
    if (!this.endFirst || items.length <= ROWS_AT_ONCE) return snapshot;
    this.unsent = new View({ ...snapshot, items: items.slice(0, -FIRST_ROWS) });
    return { ...snapshot, items: items.slice(-FIRST_ROWS), partial: true };
  }

  private flush(): void {
    if (this.unsent && !this.waiting.some(({ type }) => type === 'snapshot')) this.takePiece(this.unsent.items);
    this.cooling = this.waiting.length > 0;
    if (!this.cooling) return;
    this.post(this.waiting.splice(0));
    setTimeout(() => this.flush(), FRAME_MS);
  }

  private takePiece(unsent: Map<string, Item>): void {
    const items: Item[] = [];
    let characters = 0;
    for (const item of [...unsent.values()].reverse()) {
      items.push(item);
      unsent.delete(item.id);
      if ((characters += JSON.stringify(item).length) > PIECE_CHARACTERS) break;
    }
    if (unsent.size === 0) this.unsent = undefined;
    this.waiting.push({ type: 'earlier', items: items.reverse(), partial: unsent.size > 0 });
  }
}

function isOfRow(event: PanelEvent): event is Extract<PanelEvent, { type: 'item' | 'append' | 'removeItem' }> {
  return event.type === 'item' || event.type === 'append' || event.type === 'removeItem';
}
