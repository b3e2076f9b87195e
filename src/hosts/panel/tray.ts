import { bounded, chipOf } from '../../context/attachments';
import type { Attachment, Chip } from '../../protocol/attachments';
import { hashOf } from '../../workspace/hash';
import type { Paths } from '../../workspace/paths';

/** The context that will go with the next message: what the user pinned, and what the editor shows. */
export class Tray {
  private readonly pinned = new Map<string, Attachment>();
  private ambient = new Map<string, Attachment>();
  private dismissed = new Set<string>();

  constructor(private readonly paths: Paths) {}

  pin(attachment: Attachment): void {
    // What will not be sent need not be held, hashed and logged.
    const kept = attachment.kind === 'text' ? { ...attachment, text: bounded(attachment.text) } : attachment;
    this.pinned.set(idOf(kept), kept);
  }

  unpin(id: string): void {
    this.pinned.delete(id);
  }

  /** A removed chip stays away until the editor shows something else. */
  follow(attachments: Attachment[]): void {
    this.ambient = new Map(attachments.map((attachment) => [idOf(attachment), attachment]));
    this.dismissed = new Set([...this.dismissed].filter((id) => this.ambient.has(id)));
  }

  remove(id: string): void {
    this.unpin(id);
    this.dismissed.add(id);
  }

  contents(): { attachments: Attachment[]; chips: Chip[] } {
    const shown = [...new Map([...this.pinned, ...[...this.ambient].filter(([id]) => !this.dismissed.has(id))])];
    return {
      attachments: shown.map(([, attachment]) => attachment),
      chips: shown.map(([id, attachment]) => chipOf(id, attachment, this.paths)),
    };
  }

  /** A selection goes once; the next message does not repeat it unless the user selects again. */
  markSent(): void {
    this.pinned.clear();
    for (const [id, { kind }] of this.ambient) if (kind === 'selection') this.dismissed.add(id);
  }
}

export function notAttached(label: string): Error {
  return new Error(`${label} was not attached: it may hold secrets, or a rule guards it.`);
}

/** Moving the cursor, or opening a tab, does not make a new chip. */
function idOf(attachment: Attachment): string {
  if (attachment.kind === 'tabs') return 'tabs';
  return attachment.kind === 'openFile' ? `file:${attachment.path}` : hashOf(JSON.stringify(attachment));
}
