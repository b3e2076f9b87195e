import { randomUUID } from 'node:crypto';
import type { Conversation } from '../../agent/conversation';
import type { Inspected } from '../../agent/inspector/inspect';
import type { Preferences } from '../../agent/state';
import type { Agent } from '../../compose';
import type { Attachment } from '../../protocol/attachments';
import {
  commandSchema,
  type Command,
  type ConversationCommand,
  type Handlers,
  type HostCommand,
  type PanelCommand,
} from '../../protocol/commands';
import type { ConversationStatus, PanelEvent, PanelState, Snapshot } from '../../protocol/events';
import { callHandler } from '../../protocol/handlers';
import { ownCommandIn } from '../../protocol/jobs';
import { slashMeaning } from '../../protocol/slash';
import type { UserMessage } from '../../store/entries';
import { AmbientFilter } from './ambient';
import type { OpenConversations } from './conversations';
import { inputHandlers } from './input';
import { HistoryDesk } from './history';
import { Outbox } from './outbox';
import { notAttached, Tray } from './tray';

/** What a panel comes back to after a reload. */
export interface Remembered {
  conversationId?: string;
  preferences?: Partial<Preferences>;
}

export interface PanelOptions {
  agent: Agent;
  conversations: OpenConversations;
  post: (events: PanelEvent[]) => void;
  /** It cannot put rows above those that it has shown, so a long conversation comes whole, and not end first. */
  printsInOrder?: boolean;
  hostHandlers: Handlers<HostCommand>;
  remembered: Remembered;
  remember: (remembered: Remembered) => void;
}

/** The other end of one panel. It holds what the panel shows, so the panel can be destroyed and come back the same. */
export class PanelController {
  private readonly outbox: Outbox;
  private readonly tray: Tray;
  private readonly ambient = new AmbientFilter((path) => this.options.agent.mayAttach(path));
  private readonly history: HistoryDesk;
  private readonly handlers: Handlers<PanelCommand | HostCommand>;
  private state: PanelState = { connected: true, restricted: false, banner: null, chips: [] };
  private remembered: Remembered;
  private shown?: { conversation: Conversation; unsubscribe: () => void };
  private draft = '';
  private inspected?: Inspected;
  private inspecting?: Promise<Inspected>;
  /** Events that wait for a panel to be there. Absent while one is. */
  private held?: PanelEvent[] = [];
  /** Commands take turns with opening a conversation, so none reaches the wrong one. */
  private inOrder: Promise<unknown>;

  constructor(private readonly options: PanelOptions) {
    this.state.folder = options.agent.paths.folder;
    this.outbox = new Outbox(options.post, !options.printsInOrder);
    this.tray = new Tray(options.agent.paths);
    this.remembered = options.remembered;
    this.history = new HistoryDesk({
      ...options,
      shown: () => this.shown?.conversation,
      show: (id) => this.show(id),
      update: (patch) => this.update(patch),
      returnToInput: (message) => this.returnToInput(message),
      takeFromInput: (message) => this.takeFromInput(message),
    });
    this.handlers = {
      ...this.history.handlers,
      ...options.hostHandlers,
      ...inputHandlers(options.agent, this, () => this.shown!.conversation),
      ready: () => this.greet(),
      send: ({ text, untilEnd }) => this.send(text, untilEnd),
      editQueued: ({ id }) => this.editQueued(id),
      rewind: ({ messageId, scope }) => this.history.rewind(messageId, scope),
      undoRewind: () => this.history.undoRewind(),
      plan: async ({ task }) => {
        await this.shown!.conversation.permissions.setMode('plan');
        if (task) await this.send(task);
      },
      openScreen: ({ screen }) => this.tell({ type: 'showScreen', screen }),
      saveDraft: ({ text }) => this.saveDraft(text),
      removeChip: ({ id }) => {
        this.tray.remove(id);
        this.showChips();
      },
      newConversation: () => this.show(randomUUID()),
      inspect: () => this.inspect(),
      inspectItem: ({ id }) => this.emit({ type: 'inspectedText', id, text: this.inspected?.texts.get(id) ?? '' }),
    };
    this.inOrder = this.show(this.remembered.conversationId ?? randomUUID()).catch(async (error: unknown) => {
      await this.show(randomUUID());
      this.shown?.conversation.report(error);
    });
  }

  get shownStatus(): ConversationStatus | undefined {
    return this.shown?.conversation.view.status;
  }

  /** The conversation on screen. */
  async conversation(): Promise<Conversation> {
    await this.inOrder;
    return this.shown!.conversation;
  }

  /** Takes a message from the panel, or a command from the host's own menus and keys. It never throws. */
  async receive(message: unknown): Promise<void> {
    const started = this.inOrder.then(() => ({ done: this.run(commandSchema.parse(message)) }));
    // A host's handler may wait for the user, and a decision for the disk; Stop must not wait behind either.
    const holdsUpOthers = /^(ready|send|attach|saveDraft|rewind|undoRewind|redoMessage|\w+Conversation)$/.test(
      String((message as Partial<Command> | null)?.type),
    );
    const finished = started.then(({ done }) => done).catch((error: unknown) => this.shown?.conversation.report(error));
    if (holdsUpOthers) this.inOrder = finished;
    await finished;
  }

  /** For `insertText`, `focusInput` and `showScreen`. They wait if the panel has yet to load. */
  tell(event: PanelEvent): void {
    if (this.held) this.held.push(event);
    else this.outbox.add(event);
  }

  update(patch: Partial<PanelState>): void {
    this.state = { ...this.state, ...patch };
    this.emit({ type: 'panel', patch });
  }

  pin(attachment: Attachment): void {
    this.tray.pin(attachment);
    this.showChips();
  }

  /** Refuses now what would be withheld on sending, so that no chip promises it. */
  async pinSelection(attachment: Attachment): Promise<void> {
    const { agent } = this.options;
    if (attachment.kind !== 'selection' || !(await agent.isGuarded(attachment.path))) return this.pin(attachment);
    (await this.conversation()).report(notAttached(agent.paths.label(attachment.path)));
  }

  /** What the editor shows now. Secret and git-ignored files are left out. */
  async follow(attachments: Attachment[]): Promise<void> {
    const allowed = await this.ambient.allowed(attachments);
    if (!allowed) return;
    this.tray.follow(allowed);
    this.showChips();
  }

  /** The panel is gone, until it says `ready` again. */
  detach(): void {
    this.held ??= [];
  }

  async dispose(): Promise<void> {
    const conversation = await this.conversation();
    this.history.dispose();
    this.shown?.unsubscribe();
    await this.options.conversations.release(conversation);
  }

  private async run(command: Command): Promise<void> {
    if (command.type in this.handlers) return callHandler(this.handlers, command as PanelCommand | HostCommand);
    const { conversation } = this.shown!;
    if (command.type === 'previewRewind') this.history.forgetRetry();
    await conversation.handle(command as ConversationCommand);
    if (!['setMode', 'cycleMode', 'setModel'].includes(command.type)) return;
    const { mode, model, effort } = conversation.view.status;
    const picked = command.type === 'setModel' ? { model, effort: effort ?? undefined } : { mode };
    this.remember({ preferences: { ...this.remembered.preferences, ...picked } });
  }

  private greet(): void {
    const held = this.held ?? [];
    this.held = undefined;
    this.emit({ type: 'panel', patch: this.state });
    this.showConversation();
    for (const event of held) this.emit(event);
  }

  private async show(id: string): Promise<void> {
    const { agent, conversations } = this.options;
    const previous = this.shown;
    const saved = await agent.store.readDraft(id);
    // A conversation with no message is in no list, so its draft moves along rather than be lost.
    const orphan = previous && !previous.conversation.view.status.title && !saved ? this.draft : '';
    const draft = orphan || saved;
    let glimpsed = false;
    const showGlimpse = (snapshot: Snapshot): void => {
      if (this.options.printsInOrder) return;
      glimpsed = true;
      previous?.unsubscribe();
      this.emit({ type: 'snapshot', snapshot });
      this.emit({ type: 'setDraft', text: draft });
    };
    const conversation = await conversations
      .acquire(id, this.remembered.preferences ?? {}, showGlimpse)
      .catch((error: unknown) => {
        if (!glimpsed || !previous) throw error;
        this.listenTo(previous.conversation);
        this.showConversation();
        throw error;
      });
    this.listenTo(conversation);
    this.draft = draft;
    this.remember({ conversationId: id });
    // The user may have typed since the glimpse.
    if (glimpsed) this.emit({ type: 'snapshot', snapshot: conversation.view.snapshot() });
    else this.showConversation();
    if (!previous) return;
    void conversations.release(previous.conversation);
    if (!orphan) return;
    await this.saveDraft(orphan);
    await agent.store.writeDraft(previous.conversation.id, '');
  }

  private listenTo(conversation: Conversation): void {
    this.shown?.unsubscribe();
    const unsubscribe = conversation.subscribe((event) =>
      event.type === 'returned' ? this.returnToInput(event.message) : this.emit(event),
    );
    this.shown = { conversation, unsubscribe };
  }

  private showConversation(): void {
    this.emit({ type: 'snapshot', snapshot: this.shown!.conversation.view.snapshot() });
    this.emit({ type: 'setDraft', text: this.draft });
  }

  private async send(text: string, untilEnd?: boolean): Promise<void> {
    const meaning = slashMeaning(text);
    if (meaning) return this.saveDraft('').then(() => this.run(meaning));
    // It may name a skill that was saved a moment ago.
    if (text.startsWith('/')) await this.shown!.conversation.permissions.refresh();
    const own = ownCommandIn(text);
    try {
      if (own) {
        void this.shown!.conversation.jobDesk.runOwn(own).then((output) => this.pin(output));
        return await this.saveDraft('');
      }
      this.shown!.conversation.send({ text, ...this.tray.contents() }, untilEnd);
    } catch (error) {
      this.emit({ type: 'setDraft', text });
      throw error;
    }
    this.tray.markSent();
    this.showChips();
    await this.saveDraft('');
  }

  private async inspect(): Promise<void> {
    const asked = (this.inspecting = this.shown!.conversation.inspect());
    const inspected = await asked;
    if (asked !== this.inspecting) return;
    this.inspected = inspected;
    this.emit({ type: 'inspection', inspection: inspected.inspection });
  }

  private editQueued(id: string): void {
    const message = this.shown!.conversation.takeQueued(id);
    if (message) this.returnToInput(message);
  }

  private returnToInput(message: UserMessage): void {
    for (const attachment of message.attachments) this.pin(attachment);
    this.tell({ type: 'insertText', text: message.text });
  }

  /** A message that the user has changed since stays. */
  private async takeFromInput({ text, chips }: Pick<UserMessage, 'text' | 'chips'>): Promise<void> {
    if (this.draft.trim() !== text.trim()) return;
    for (const { id } of chips) this.tray.unpin(id);
    this.showChips();
    this.emit({ type: 'setDraft', text: '' });
    await this.saveDraft('');
  }

  private async saveDraft(text: string): Promise<void> {
    this.draft = text;
    await this.options.agent.store.writeDraft(this.shown!.conversation.id, text);
  }

  private showChips(): void {
    const { chips } = this.tray.contents();
    if (JSON.stringify(chips) !== JSON.stringify(this.state.chips)) this.update({ chips });
  }

  private remember(patch: Remembered): void {
    this.remembered = { ...this.remembered, ...patch };
    this.options.remember(this.remembered);
  }

  private emit(event: PanelEvent): void {
    if (!this.held) this.outbox.add(event);
  }
}
