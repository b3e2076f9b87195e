// What the host has said, as signals. Each is narrow, so that a token redraws one row and nothing else.
import { computed, signal, type ReadonlySignal, type Signal } from '@preact/signals';
import type { FileChange } from '../src/protocol/changes';
import type { ConversationEvent, ConversationStatus, PanelState } from '../src/protocol/events';
import type { Item } from '../src/protocol/items';
import { View } from '../src/protocol/view';

export const panel = signal<PanelState>({ connected: true, restricted: false, banner: null, chips: [] });
/** Absent until the first snapshot. */
export const status = signal<ConversationStatus>();
export const itemIds = signal<string[]>([]);
/** The end of a long conversation comes first. */
export const hasAllItems = signal(true);
export const changes = signal<FileChange[]>([]);

export const conversationId = computed(() => status.value?.id);
export const working = computed(() => status.value?.working ?? false);
export const readOnly = computed(() => status.value?.readOnly ?? false);
export const needsInput = computed(() => (status.value?.prompts.length ?? 0) > 0);

let view: View | undefined;
let rowsWait = false;
const watchedItems = new Map<string, Signal<Item | undefined>>();

/** The item as it is now, for a reader that need not hear of its changes. */
export function itemOf(id: string): Item | undefined {
  return view?.items.get(id);
}

export function itemSignal(id: string): ReadonlySignal<Item | undefined> {
  if (!watchedItems.has(id)) watchedItems.set(id, signal(view?.items.get(id)));
  return watchedItems.get(id)!;
}

export function fold(events: ConversationEvent[]): void {
  let itemsMoved = false;
  let changesMoved = false;
  for (const event of events) {
    if (event.type === 'snapshot') {
      const isAnother = view?.status.id !== event.snapshot.status.id;
      if (isAnother) watchedItems.clear();
      view = new View(event.snapshot);
      // The rows on screen stay until all of their successors have come, so that a reader keeps their place.
      rowsWait = !isAnother && view.partial;
      itemsMoved = changesMoved = true;
    } else if (view) {
      const count = view.items.size;
      view.apply(event);
      rowsWait &&= view.partial;
      itemsMoved ||= event.type === 'earlier' ? !view.partial : view.items.size !== count;
      changesMoved ||= event.type === 'change' || event.type === 'removeChange';
      if (event.type === 'item') refreshItem(event.item.id);
      else if (event.type === 'append' || event.type === 'removeItem') refreshItem(event.id);
    }
    if ((event.type === 'snapshot' || event.type === 'earlier') && !view?.partial)
      for (const id of watchedItems.keys()) refreshItem(id);
  }
  if (!view) return;
  status.value = view.status;
  hasAllItems.value = rowsWait ? hasAllItems.value : !view.partial;
  if (itemsMoved && !rowsWait) itemIds.value = [...view.items.keys()];
  if (changesMoved) changes.value = [...view.changes.values()];
}

function refreshItem(id: string): void {
  const watched = watchedItems.get(id);
  if (watched) watched.value = view?.items.get(id);
}
