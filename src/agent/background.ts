import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { Journal } from './journal';

/** Something that happened outside the turn. It is never the user's word, and approves nothing. */
export interface News {
  /** For the model. */
  text: string;
  /** For the user, in a line. */
  notice: string;
  /** It starts no turn, and waits for the next request. */
  quiet?: boolean;
}

/** What goes on beside a conversation's turns, and its way to the model. */
export class Background {
  /** Set by the conversation, which starts a turn if it is idle. */
  onNews: () => void = () => {};
  private readonly closing = new AbortController();
  private readonly held = new Set<Promise<unknown>>();

  constructor(private readonly journal: Journal) {
    // Each agent and job listens, and Node warns of a leak from the eleventh on.
    setMaxListeners(100, this.closing.signal);
  }

  /** Aborts when the conversation closes. */
  get signal(): AbortSignal {
    return this.closing.signal;
  }

  get isBusy(): boolean {
    return this.held.size > 0;
  }

  /** The news joins the next step or starts a turn. After Stop, an error or the spending cap it waits for the user. */
  tell({ text, notice, quiet }: News): void {
    const { journal } = this;
    if (!journal.log.isWriter) return;
    journal.record({ type: 'shown', item: { kind: 'notice', id: randomUUID(), level: 'info', text: notice } });
    journal.record({ type: 'note', text: `Not from the user:\n${text}`, wakes: !quiet });
    this.onNews();
  }

  /** The conversation is not idle, and so stays open, until this work ends. It must end when `signal` aborts. */
  hold(work: Promise<unknown>): void {
    const held = work.catch(() => {}).finally(() => this.held.delete(held));
    this.held.add(held);
  }

  async settled(): Promise<void> {
    await Promise.all(this.held);
  }

  close(): void {
    this.closing.abort();
  }
}
