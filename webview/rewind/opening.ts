import { computed } from '@preact/signals';
import { send } from '../channel';
import { closeScreen, shownScreen } from '../screen';
import { readOnly, status, working } from '../state';

const DOUBLE_PRESS_MS = 600;

/** A preview shows by itself, under any screen that the user opens. */
export const preview = computed(() => (shownScreen.value ? undefined : (status.value?.rewindPreview ?? undefined)));
export const rewindShown = computed(() => shownScreen.value === 'rewind' || preview.value !== undefined);
export const canRewind = computed(() => !working.value && !readOnly.value);

export function showRewind(): void {
  shownScreen.value = 'rewind';
}

export function askForPreview(messageId: string): void {
  shownScreen.value = undefined;
  send({ type: 'previewRewind', messageId });
}

export function closeRewind(): void {
  if (status.value?.rewindPreview) send({ type: 'previewRewind' });
  closeScreen();
}

let lastEscapeAt = -Infinity;

/** For an Escape that nothing else has a use for. */
export function onIdleEscape({ timeStamp, repeat }: KeyboardEvent): false {
  if (rewindShown.value) closeRewind();
  else if (!repeat && canRewind.value && timeStamp - lastEscapeAt < DOUBLE_PRESS_MS) showRewind();
  else lastEscapeAt = timeStamp;
  return false;
}
