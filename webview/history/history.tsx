import './history.css';
import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { MAX_QUERY_CHARACTERS } from '../../src/protocol/history';
import { send } from '../channel';
import { Button, Field, IconButton, Note } from '../controls';
import { stepFocus } from '../focus';
import { onKeys } from '../keys';
import { closeScreen, shownScreen } from '../screen';
import { panel } from '../state';
import { EntryRow } from './entry';

const PAGE_ENTRIES = 100;
const SEARCH_AFTER_MS = 150;

const everywhere = signal(false);

export function showHistory(): void {
  shownScreen.value = 'history';
  send({ type: 'listHistory', everywhere: everywhere.value });
}

function listEverywhere(all: boolean): void {
  everywhere.value = all;
  showHistory();
}

export function History(): JSX.Element {
  const [query, setQuery] = useState('');
  const [limit, setLimit] = useState(PAGE_ENTRIES);
  const list = useRef<HTMLUListElement>(null);
  const { history, found, historyProblem } = panel.value;
  useLayoutEffect(() => list.current!.scrollTo(0, 0), [query]);
  useEffect(() => {
    const timer = setTimeout(() => query && send({ type: 'searchHistory', query }), SEARCH_AFTER_MS);
    return () => clearTimeout(timer);
  }, [query, history]);

  const answer = found?.query === query ? found : undefined;
  const excerpts = new Map(answer?.hits.map(({ id, excerpt }) => [id, excerpt]));
  const words = folded(query).split(/\s+/);
  const matches = (history ?? []).filter(
    ({ id, title }) => excerpts.has(id) || words.every((word) => folded(title).includes(word)),
  );
  const step = (by: number): void => stepFocus(list.current!.parentElement!, '.history-head input, .list-row', by);
  return (
    <section
      class="stage-layer history column"
      aria-label="History"
      onKeyDown={onKeys({ Escape: closeScreen, ArrowDown: () => step(1), ArrowUp: () => step(-1) })}
    >
      <div class="history-head">
        <Field
          label="Search conversations"
          takesFocus
          onInput={(text) => setQuery(text.trim().slice(0, MAX_QUERY_CHARACTERS))}
          keys={{ Enter: () => list.current!.querySelector<HTMLElement>('.list-row')?.click() }}
        />
        <IconButton icon="close" label="Close history" onClick={closeScreen} />
      </div>
      <div class="history-scopes">
        {[false, true].map((all) => (
          <button class="plain" aria-pressed={all === everywhere.value} onClick={() => listEverywhere(all)}>
            {all ? 'All projects' : 'This project'}
          </button>
        ))}
      </div>
      {historyProblem && (
        <div role="alert">
          <Note level="error">{historyProblem}</Note>
        </div>
      )}
      <ul ref={list}>
        {matches.slice(0, limit).map((entry) => (
          <EntryRow key={entry.id} entry={entry} excerpt={excerpts.get(entry.id)} query={query} />
        ))}
        {matches.length > limit && (
          <li>
            <Button look="quiet" onClick={() => setLimit(limit + PAGE_ENTRIES)}>
              Show more
            </Button>
          </li>
        )}
        {answer?.more && <li class="faint">Older conversations may match too. Type more to narrow the search.</li>}
        {history && matches.length === 0 && (
          <li class="faint">{!query ? 'No conversations yet.' : answer ? 'No conversation matches.' : 'Searching…'}</li>
        )}
      </ul>
    </section>
  );
}

/** Without case or accents, so that "tieng" finds "Tiếng". */
function folded(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}
