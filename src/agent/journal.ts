import { randomUUID } from 'node:crypto';
import type { ConversationEvent, ConversationStatus, Snapshot } from '../protocol/events';
import type { Item, NoticeItem } from '../protocol/items';
import { INITIAL_PERMISSION_STATUS, type PermissionStatus } from '../protocol/permissions';
import { FIRST_ROWS, View } from '../protocol/view';
import type { Entry, Fact } from '../store/entries';
import type { ConversationLog } from '../store/log';
import { mapWithPauses } from '../store/breathe';
import { ConversationState, type Preferences } from './state';
import { itemRemovedBy, itemsOf } from './transcript';

export type Listener = (event: ConversationEvent) => void;

/** The one way that anything happens to a conversation: a fact is logged, folded into the state, and shown. */
export class Journal {
  state: ConversationState;
  readonly view: View;
  private readonly listeners = new Set<Listener>();
  private readonly entryListeners = new Set<(entry: Entry) => void>();

  constructor(
    readonly id: string,
    readonly log: ConversationLog,
    private readonly folder: string,
    private readonly defaults: Preferences,
  ) {
    this.state = new ConversationState(defaults);
    const live = {
      id,
      title: '',
      working: false,
      compacting: false,
      commands: [],
      mcp: { servers: [], problems: [] },
      readOnly: false,
      prompts: [],
      retry: null,
      runningAgents: [],
      jobs: [],
      announcement: null,
      rewindPreview: null,
    };
    this.view = new View({
      status: { ...live, ...INITIAL_PERMISSION_STATUS, ...this.derivedStatus() },
      items: [],
      changes: [],
    });
  }

  subscribe(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Hears each fact that is recorded from now on. */
  onEntry(listener: (entry: Entry) => void): () => void {
    this.entryListeners.add(listener);
    return () => this.entryListeners.delete(listener);
  }

  /** Starts the log, with the choices made so far. */
  begin(title: string): void {
    const { mode, model, effort } = this.state.preferences;
    this.log.create(this.folder, title);
    this.setStatus({ title });
    this.record({ type: 'mode', mode });
    this.record({ type: 'model', model, effort });
  }

  /** The last rows of a long conversation, to show while all of it loads. */
  async glimpse(): Promise<Snapshot | undefined> {
    const rows = new Map((await this.log.ending()).flatMap(itemsOf).map((item) => [item.id, item]));
    const items = [...rows.values()].slice(-FIRST_ROWS);
    return items.length > 0 ? { status: this.view.status, items, changes: [], partial: true } : undefined;
  }

  /** Replaces the state and the transcript with what the log holds. */
  async load(readOnly: boolean): Promise<void> {
    const { title = '', entries, damagedLines } = await this.log.load();
    const items = new Map<string, Item>();
    const state = new ConversationState(this.defaults);
    // What is recorded during a pause joins the end of the list.
    const stopListening = this.onEntry((entry) => entries.push(entry));
    await mapWithPauses(entries, (entry) => {
      state.apply(entry);
      for (const item of itemsOf(entry)) items.set(item.id, readOnly ? item : interrupted(item));
      const removed = itemRemovedBy(entry);
      if (removed) items.delete(removed);
    }).finally(stopListening);
    this.state = state;
    const status = { ...this.view.status, ...this.derivedStatus(), title, readOnly };
    this.emit({ type: 'snapshot', snapshot: { status, items: [...items.values()], changes: [] } });
    if (damagedLines > 0) this.flash('warning', `Parts of ${this.log.file} are damaged. This is what could be read.`);
  }

  /** Another window may have taken over at any moment. */
  assertWriter(): void {
    if (this.log.isWriter) return;
    if (this.log.exists) this.setStatus({ readOnly: true });
    throw new Error('This conversation is open in another window or terminal.');
  }

  record(fact: Fact): Entry {
    this.assertWriter();
    const entry = this.log.append(fact);
    this.state.apply(entry);
    for (const item of itemsOf(entry)) this.emit({ type: 'item', item, logged: true });
    const removed = itemRemovedBy(entry);
    if (removed) this.emit({ type: 'removeItem', id: removed });
    this.setStatus(this.derivedStatus());
    for (const listener of this.entryListeners) listener(entry);
    return entry;
  }

  /** Before the first message there is no log, and a choice alone does not start one. */
  prefer(fact: Extract<Fact, { type: 'mode' | 'model' }>): void {
    if (this.log.exists) return void this.record(fact);
    this.state.apply({ ...fact, id: '', parentId: null, at: 0 });
    this.setStatus(this.derivedStatus());
  }

  /** A notice that stays in the transcript. */
  notify(level: NoticeItem['level'], text: string, offers?: NoticeItem['offers']): void {
    try {
      this.record({ type: 'shown', item: { kind: 'notice', id: randomUUID(), level, text, offers } });
    } catch {
      this.flash(level, text); // The notice may well be about the log.
    }
  }

  /** A notice that is not logged. */
  flash(level: NoticeItem['level'], text: string): void {
    this.emit({ type: 'item', item: { kind: 'notice', id: randomUUID(), level, text } });
  }

  /** Sends only what differs. */
  setStatus(patch: Partial<ConversationStatus>): void {
    const isNew = ([key, value]: [string, unknown]): boolean => {
      const old = this.view.status[key as keyof ConversationStatus];
      return old !== value && JSON.stringify(old) !== JSON.stringify(value);
    };
    const changed = Object.entries(patch).filter(isNew);
    if (changed.length > 0) this.emit({ type: 'status', patch: Object.fromEntries(changed) });
  }

  emit(event: ConversationEvent): void {
    this.view.apply(event);
    for (const listener of this.listeners) listener(event);
  }

  private derivedStatus(): Omit<
    ConversationStatus,
    | 'id'
    | 'title'
    | 'working'
    | 'compacting'
    | 'takingStock'
    | 'commands'
    | 'mcp'
    | 'readOnly'
    | 'prompts'
    | 'retry'
    | 'runningAgents'
    | 'jobs'
    | 'announcement'
    | keyof PermissionStatus
    | 'rewindPreview'
  > {
    const { preferences, queue, later, turnOpen, contextTokens, costUsd } = this.state;
    return {
      ...preferences,
      effort: preferences.effort ?? null,
      queue: [...queue, ...later].map(([id, { text }]) => ({ id, text, untilEnd: later.has(id) })),
      unfinished: turnOpen || queue.size + later.size > 0,
      rewound: this.state.wayBack?.summary ?? null,
      tasks: this.state.tasks.list,
      contextTokens,
      costUsd,
    };
  }
}

/** A call's result replaces this, if it ever got one. */
function interrupted(item: Item): Item {
  if (item.kind === 'agent' && item.state === 'running') return { ...item, state: 'stopped' };
  return item.kind === 'tool' && item.state === 'waiting' ? { ...item, state: 'failed', brief: 'interrupted' } : item;
}
