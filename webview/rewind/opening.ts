import { computed, effect, signal } from '@preact/signals';
import { send } from '../channel';
import { draft } from '../composer/draft';
import { historyShown } from '../history/history';
import { conversationId, readOnly, status, working } from '../state';

const DOUBLE_PRESS_MS = 600;

export const choosing = signal(false);
export const preview = computed(() => status.value?.rewindPreview ?? undefined);
export const canRewind = computed(() => !working.value && !readOnly.value);
export const rewindShown = computed(() => !historyShown.value && (choosing.value || preview.value !== undefined));

// The list is out of date once a turn starts or ends, or another conversation is shown.
effect(() => {
  void [working.value, conversationId.value];
  choosing.value = false;
});

export function showRewind(): void {
  historyShown.value = false;
  choosing.value = true;
}

export function askForPreview(messageId: string): void {
  choosing.value = false;
  send({ type: 'previewRewind', messageId });
}

export function closeRewind(): void {
  choosing.value = false;
  if (preview.value) send({ type: 'previewRewind' });
  draft.focus();
}

let lastEscapeAt = -Infinity;

/** For an Escape that nothing else has a use for. */
export function onIdleEscape({ timeStamp, repeat }: KeyboardEvent): false {
  if (rewindShown.value) closeRewind();
  else if (!repeat && canRewind.value && timeStamp - lastEscapeAt < DOUBLE_PRESS_MS) showRewind();
  else lastEscapeAt = timeStamp;
  return false;
}
