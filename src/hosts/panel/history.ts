import { randomUUID } from 'node:crypto';
import type { Conversation } from '../../agent/conversation';
import type { Agent } from '../../compose';
import type { CommandOf, Handlers } from '../../protocol/commands';
import type { HistoryEntry, HistoryState } from '../../protocol/history';
import type { HistoryCommand } from '../../protocol/history-commands';
import type { RewindScope } from '../../protocol/rewind';
import { messageOf } from '../../protocol/wording';
import type { UserMessage } from '../../store/entries';
import type { OpenConversations } from './conversations';

/** What the history needs of its panel. */
export interface HistoryPanel {
  agent: Agent;
  conversations: OpenConversations;
  shown: () => Conversation | undefined;
  show: (id: string) => Promise<void>;
  update: (patch: Partial<HistoryState>) => void;
  returnToInput: (message: UserMessage) => void;
  takeFromInput: (message: Pick<UserMessage, 'text' | 'chips'>) => Promise<void>;
}

/** One panel's dealings with saved conversations and with its own earlier messages. */
export class HistoryDesk {
  private everywhere = false;
  private listed?: Promise<HistoryEntry[]>;
  private searching?: AbortController;
  private activity = '{}';
  /** The message to send again once the user has agreed to its rewind. */
  private retrying?: string;
  private readonly subscriptions: (() => void)[];

  readonly handlers: Handlers<HistoryCommand> = {
    listHistory: ({ everywhere = false }) => {
      this.everywhere = everywhere;
      return this.list();
    },
    searchHistory: ({ query }) => this.search(query),
    openConversation: ({ id }) =>
      this.fromList(async () => this.panel.show(await this.panel.agent.library.resolve(id))),
    renameConversation: ({ id, title }) =>
      id ? this.fromList(() => this.rename(id, title), true) : this.rename(this.shown.id, title),
    forkConversation: ({ id, messageId }) =>
      id ? this.fromList(() => this.fork(id)) : this.fork(this.shown.id, messageId),
    moveConversation: ({ id }) =>
      this.fromList(() => this.panel.agent.library.moveHere(id).then(() => this.panel.show(id))),
    deleteConversation: ({ id }) => this.fromList(() => this.panel.conversations.delete(id), true),
    redoMessage: (command) => this.redo(command),
  };

  constructor(private readonly panel: HistoryPanel) {
    this.subscriptions = [
      panel.conversations.onActivity(() => this.showActivity()),
      panel.conversations.onDeleting(async (id) => {
        if (panel.shown()?.id === id) await panel.show(randomUUID());
      }),
    ];
  }

  async rewind(messageId: string, scope: RewindScope): Promise<void> {
    const retries = this.retrying === messageId;
    this.forgetRetry();
    const message = await this.shown.checkpoints.rewind(messageId, scope);
    if (scope === 'files') return;
    if (retries) this.shown.send(message);
    else this.panel.returnToInput(message);
  }

  async undoRewind(): Promise<void> {
    const before = new Set(this.shown.view.items.keys());
    await this.shown.checkpoints.undoRewind();
    const back = [...this.shown.view.items.values()].find(({ kind, id }) => kind === 'user' && !before.has(id));
    if (back?.kind === 'user') await this.panel.takeFromInput(back);
  }

  forgetRetry(): void {
    this.retrying = undefined;
  }

  dispose(): void {
    this.searching?.abort();
    for (const unsubscribe of this.subscriptions) unsubscribe();
  }

  private get shown(): Conversation {
    return this.panel.shown()!;
  }

  private async list(): Promise<void> {
    const asked = (this.listed = this.panel.agent.library.list(this.everywhere));
    const history = await asked;
    if (asked === this.listed) this.panel.update({ history, historyProblem: null });
  }

  /** The list covers the transcript, so a failure is shown there, unless this panel has never shown one. */
  private async fromList(action: () => Promise<void> | void, changesList = false): Promise<void> {
    try {
      await action();
      if (changesList) await this.list();
    } catch (error) {
      this.panel.update({ historyProblem: messageOf(error) });
      if (!this.listed) throw error;
    }
  }

  private search(query: string): Promise<void> {
    const { agent } = this.panel;
    this.searching?.abort();
    const { signal } = (this.searching = new AbortController());
    return this.fromList(async () => {
      const { searchLogs } = await import('../../store/search');
      const entries = await (this.listed ?? agent.library.list());
      const found = await searchLogs(entries, query, { ripgrep: await agent.ripgrep(), signal }).catch((error) => {
        if (!signal.aborted) throw error;
      });
      if (found && !signal.aborted) this.panel.update({ found: { query, ...found } });
    });
  }

  private rename(id: string, given: string): void {
    const title = this.panel.agent.library.rename(id, given);
    for (const conversation of this.panel.conversations.all())
      if (conversation.id === id) conversation.showTitle(title);
  }

  private async fork(id: string, messageId?: string): Promise<void> {
    const fork = await this.panel.agent.library.fork(id, messageId);
    await this.panel.show(fork.id);
    if (fork.message) this.panel.returnToInput(fork.message);
  }

  private async redo({ messageId, how }: CommandOf<'redoMessage'>): Promise<void> {
    const { checkpoints, view } = this.shown;
    await checkpoints.preview(messageId);
    const { fileCount, pending, commands } = view.status.rewindPreview!;
    this.retrying = how === 'retry' ? messageId : undefined;
    // A retry goes on at once, so its rewind cannot be undone.
    const dropsMessages =
      how === 'retry' && [...view.items.values()].findLast(({ kind }) => kind === 'user')?.id !== messageId;
    if (!dropsMessages && fileCount + pending.length + commands.length === 0)
      await this.rewind(messageId, 'conversation');
  }

  private showActivity(): void {
    const statuses = this.panel.conversations.all().map(({ view }) => view.status);
    const activity = Object.fromEntries(
      statuses
        .filter(({ working }) => working)
        .map(({ id, prompts }) => [id, prompts.length > 0 ? 'waiting' : 'working'] as const),
    );
    if (JSON.stringify(activity) === this.activity) return;
    this.activity = JSON.stringify(activity);
    this.panel.update({ activity });
  }
}
