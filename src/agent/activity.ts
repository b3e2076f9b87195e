import type { Entry } from '../store/entries';

/** What the context sources need to know of the work so far. */
export class Activity {
  /** The files that were read, edited, selected or mentioned, in the order in which they first were. */
  readonly touched = new Set<string>();
  actedAt = 0;

  apply(entry: Entry): void {
    switch (entry.type) {
      case 'user':
        for (const given of entry.message.attachments) if (given.kind === 'selection') this.touched.add(given.path);
        return;
      case 'shown':
        // A mention of some lines, or of a picture, does not count as seen.
        if (entry.item.kind === 'tool' && entry.item.path) this.touched.add(entry.item.path);
        return;
      case 'seen':
        this.touched.add(entry.path);
        break;
      case 'result':
        if (entry.item.state === 'done' && entry.item.path) this.touched.add(entry.item.path);
        break;
      case 'change':
      case 'changeGone':
        break;
      default:
        return;
    }
    this.actedAt = entry.at;
  }
}
