import { signal } from '@preact/signals';
import type { Screen } from '../src/protocol/slash';
import { draft } from './composer/draft';

/** The view that lies over the transcript, if any. */
export const shownScreen = signal<Screen>();

export function closeScreen(): void {
  shownScreen.value = undefined;
  draft.focus();
}
