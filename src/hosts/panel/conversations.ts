import type { Conversation } from '../../agent/conversation';
import type { Preferences } from '../../agent/state';
import type { Agent } from '../../compose';
import type { Snapshot } from '../../protocol/events';

type OpeningOptions = [preferences: Partial<Preferences>, onGlimpse?: (snapshot: Snapshot) => void];

const PRUNING_CHECK_MS = 10 * 60_000;

/** The conversations that a window has open. One that is out of sight stays open for as long as it works. */
export class OpenConversations {
  private readonly opened = new Map<string, { conversation: Promise<Conversation>; viewers: number }>();
  private readonly loaded = new Set<Conversation>();
  private readonly listeners = new Set<() => void>();
  private readonly leavers = new Set<(id: string) => Promise<void> | void>();

  constructor(private readonly agent: Agent) {
    setInterval(() => this.prune(), PRUNING_CHECK_MS).unref();
  }

  all(): Conversation[] {
    return [...this.loaded];
  }

  /** Called when a conversation opens or closes, and when the status or the changes of any of them change. */
  onActivity(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Called, and waited for, when a conversation is about to be deleted. */
  onDeleting(leave: (id: string) => Promise<void> | void): () => void {
    this.leavers.add(leave);
    return () => this.leavers.delete(leave);
  }

  async delete(id: string): Promise<void> {
    const conversation = await this.opened.get(id)?.conversation;
    if (conversation?.view.status.working) throw new Error('That conversation is working. Stop it first.');
    // One that another window writes stays on screen, since the store will refuse.
    if (!conversation?.view.status.readOnly) {
      this.opened.delete(id);
      for (const leave of this.leavers) await leave(id);
      if (conversation) this.loaded.delete(conversation);
      await conversation?.close();
      this.announce();
    }
    const { folder } = this.agent.store.describe(id);
    await this.agent.store.delete(id);
    this.prune(folder);
  }

  /** Each `acquire` is paired with a `release`. */
  async acquire(id: string, ...options: OpeningOptions): Promise<Conversation> {
    const slot = this.opened.get(id) ?? { conversation: this.load(id, options), viewers: 0 };
    this.opened.set(id, slot);
    slot.viewers++;
    return slot.conversation.catch((error: unknown) => {
      this.opened.delete(id);
      throw error;
    });
  }

  async release(conversation: Conversation): Promise<void> {
    const slot = this.opened.get(conversation.id);
    if (!slot) return;
    slot.viewers--;
    await conversation.whenIdle();
    if (slot.viewers > 0 || this.opened.get(conversation.id) !== slot) return;
    this.opened.delete(conversation.id);
    this.loaded.delete(conversation);
    await conversation.close();
    this.announce();
  }

  async closeAll(): Promise<void> {
    await Promise.all(this.all().map((conversation) => conversation.close()));
  }

  private async load(id: string, options: OpeningOptions): Promise<Conversation> {
    const conversation = await this.agent.open(id, ...options);
    this.loaded.add(conversation);
    conversation.subscribe(({ type }) => {
      if (type !== 'item' && type !== 'append' && type !== 'removeItem') this.announce();
    });
    this.announce();
    return conversation;
  }

  /** Nobody waits for it. A failure costs only room on the disk, until the next try. */
  private prune(folder?: string): void {
    this.agent.pruneCheckpoints(folder).catch(() => {});
  }

  private announce(): void {
    for (const listener of this.listeners) listener();
  }
}
