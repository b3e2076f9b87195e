import { computed } from '@preact/signals';
import type { JSX } from 'preact';
import { shortened } from '../src/protocol/wording';
import { itemIds, itemSignal, status } from './state';

const SPOKEN_CHARACTERS = 600;

/** Speaks when the turn's state changes, and never for a token. */
const announcement = computed(() => {
  const prompt = status.value?.prompts[0];
  if (prompt?.kind === 'plan') return 'Redline has a plan for you to review.';
  if (prompt?.kind === 'questions') return 'Redline has a question for you.';
  if (prompt) return `Redline needs your input: ${shortened(prompt.subject, SPOKEN_CHARACTERS)}`;
  if (status.value?.working) return 'Redline is working.';
  const lastId = itemIds.value.at(-1);
  const last = lastId ? itemSignal(lastId).value : undefined;
  return last?.kind === 'reply' || last?.kind === 'notice' ? shortened(last.text, SPOKEN_CHARACTERS) : '';
});

export function Announcer(): JSX.Element {
  // The words are a label rather than text, or Find and Select All would meet each reply twice.
  return (
    <div class="unseen" role="status" aria-live="polite">
      {announcement.value && <span key={announcement.value} role="img" aria-label={announcement.value} />}
    </div>
  );
}
