// Tells a screen reader what happens: finished rows and changes of state, and never a token.
import './announcer.css';
import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import type { ConversationEvent, ConversationStatus } from '../src/protocol/events';
import { MODE_LABELS } from '../src/protocol/modes';
import { counted } from '../src/protocol/wording';
import { MODIFIER } from './keys';
import { asSentences, spokenItem, spokenPrompt } from './spoken';
import { changes, status } from './state';

/** What happens within this time is said in one breath. */
const GATHER_MS = 300;
/** A screen reader takes the words as they appear. Left for longer, they would be read again as part of the page. */
const KEEP_MS = 7000;
const MAX_CALLS_NAMED = 3;

interface Line {
  words: string;
  /** A call that went well. Many of them are only counted. */
  routine?: boolean;
}

const breaths = signal<{ id: number; words: string }[]>([]);
let breathCount = 0;
let gathered: Line[] = [];
/** A row may be sent again, as when its edit is decided. */
const spokenRows = new Set<string>();
let before: { status: ConversationStatus; hunks: number } | undefined;

/** For events that have just been folded. What a snapshot brings is not news. */
export function announce(events: ConversationEvent[]): void {
  const snapshotAt = events.findLastIndex(({ type }) => type === 'snapshot');
  if (snapshotAt >= 0) spokenRows.clear();
  const now = status.value;
  if (!now) return;
  const known = snapshotAt < 0 ? before : undefined;
  const pending = changes.value.filter(({ stage }) => stage === 'pending');
  const hunks = changes.value.reduce((sum, change) => sum + Math.max(change.hunks.length, 1), 0);
  before = { status: now, hunks };

  if (now.working && !known?.status.working) say('Working.');
  for (const event of events.slice(snapshotAt + 1)) {
    if (event.type !== 'item' || spokenRows.has(event.item.id)) continue;
    const words = spokenItem(event.item, event.logged);
    if (words) spokenRows.add(event.item.id);
    if (words) say(words, event.item.kind === 'tool' && event.item.state === 'done');
  }
  for (const prompt of now.prompts) {
    if (!known?.status.prompts.some(({ id }) => id === prompt.id))
      say(`${spokenPrompt(prompt)}\n${MODIFIER}+Up Arrow to answer.`);
  }
  if (!known) return;
  const was = known.status;
  // A turn begins by putting the last one's applied changes away, which is no decision.
  if (hunks < known.hunks && now.working === was.working)
    say(hunks > 0 ? `${counted(hunks, 'hunk')} left to review.` : 'Nothing left to review.');
  if (now.mode !== was.mode) say(`Mode: ${MODE_LABELS[now.mode].name}.`);
  if (now.queue.length > was.queue.length) say('Queued.');
  if (now.retry && !was.retry) say(`${now.retry.reason} Retrying.`);
  if (now.compacting && !was.compacting) say('Compacting the conversation.');
  if (now.rewound && now.rewound !== was.rewound) say(now.rewound);
  if (was.working && !now.working) {
    say(now.unfinished ? 'The turn did not finish.' : 'Done.');
    if (pending.length > 0) say(`Not applied yet: ${counted(pending.length, 'file')}.`);
  }
}

function say(words: string, routine = false): void {
  if (gathered.push({ words, routine }) === 1) setTimeout(breathe, GATHER_MS);
}

function breathe(): void {
  const calls = gathered.filter(({ routine }) => routine);
  const lines = gathered.flatMap((line) => {
    if (!line.routine || calls.length <= MAX_CALLS_NAMED) return line.words;
    return line === calls[0] ? `${counted(calls.length, 'tool call')}.` : [];
  });
  gathered = [];
  breaths.value = [...breaths.value, { id: ++breathCount, words: asSentences(lines.join('\n')) }];
  setTimeout(() => (breaths.value = breaths.value.slice(1)), KEEP_MS);
}

export function Announcer(): JSX.Element {
  return (
    <div class="unseen announcer" aria-live="polite">
      {breaths.value.map(({ id, words }) => (
        <div key={id} data-words={words} />
      ))}
    </div>
  );
}
