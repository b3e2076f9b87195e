import type { PanelEvent } from '../../protocol/events';

const FRAME_MS = 16;

/** Posts the first event at once, and what follows in one batch a frame, so that a flood cannot swamp the panel. */
export class Outbox {
  private waiting: PanelEvent[] = [];
  private cooling = false;

  constructor(private readonly post: (events: PanelEvent[]) => void) {}

  add(event: PanelEvent): void {
    const last = this.waiting.at(-1);
    if (event.type === 'append' && last?.type === 'append' && last.id === event.id) {
      this.waiting[this.waiting.length - 1] = { ...last, text: last.text + event.text };
    } else {
      this.waiting.push(event);
    }
    if (this.cooling) return;
    this.cooling = true;
    queueMicrotask(() => this.flush());
  }

  private flush(): void {
    this.cooling = this.waiting.length > 0;
    if (!this.cooling) return;
    this.post(this.waiting.splice(0));
    setTimeout(() => this.flush(), FRAME_MS);
  }
}
