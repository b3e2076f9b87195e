import './history.css';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { send } from '../channel';
import { draft } from '../composer/draft';
import { Button, Field, IconButton } from '../controls';
import { stepFocus } from '../focus';
import { onKeys } from '../keys';
import { closeScreen, shownScreen } from '../screen';
import { conversationId, panel } from '../state';

const PAGE_ENTRIES = 100;
const AGE_UNITS = [
  ['year', 365 * 86_400_000],
  ['month', 30 * 86_400_000],
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

export function showHistory(): void {
  shownScreen.value = 'history';
  send({ type: 'listHistory' });
}

function open(id: string): void {
  draft.flush();
  if (id !== conversationId.value) send({ type: 'openConversation', id });
  closeScreen();
}

export function History(): JSX.Element {
  const [filter, setFilter] = useState('');
  const [limit, setLimit] = useState(PAGE_ENTRIES);
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => list.current!.scrollTo(0, 0), [filter]);
  const words = folded(filter).split(/\s+/);
  const found = panel.value.history.filter(({ title }) => words.every((word) => folded(title).includes(word)));
  const step = (by: number): void => stepFocus(list.current!.parentElement!, 'input, .list-row', by);
  return (
    <section
      class="stage-layer history column"
      aria-label="History"
      onKeyDown={onKeys({ Escape: closeScreen, ArrowDown: () => step(1), ArrowUp: () => step(-1) })}
    >
      <div class="history-head">
        <Field
          label="Filter conversations"
          takesFocus
          onInput={setFilter}
          keys={{ Enter: () => found[0] && open(found[0].id) }}
        />
        <IconButton icon="close" label="Close history" onClick={closeScreen} />
      </div>
      <ul ref={list}>
        {found.slice(0, limit).map(({ id, title, folder, updatedAt }) => (
          <li key={id}>
            <button
              class="plain list-row"
              title={`${title}\n${folder}`}
              aria-current={id === conversationId.value}
              onClick={() => open(id)}
            >
              <span class="clipped">{title}</span> <span class="faint age">{ageOf(updatedAt)}</span>
            </button>
          </li>
        ))}
        {found.length > limit && (
          <li>
            <Button look="quiet" onClick={() => setLimit(limit + PAGE_ENTRIES)}>
              Show more
            </Button>
          </li>
        )}
        {found.length === 0 && <li class="faint">{filter ? 'No conversation matches.' : 'No conversations yet.'}</li>}
      </ul>
    </section>
  );
}

/** Without case or accents, so that "tieng" finds "Tiếng". */
function folded(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}

const relativeTime = new Intl.RelativeTimeFormat('en', { style: 'narrow' });

function ageOf(time: number): string {
  const age = Date.now() - time;
  const unit = AGE_UNITS.find(([, length]) => age >= length);
  return unit ? relativeTime.format(-Math.floor(age / unit[1]), unit[0]) : 'now';
}
