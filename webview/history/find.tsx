import { computed, signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { excerptOf, MAX_QUERY_CHARACTERS, patternOf } from '../../src/protocol/history';
import { Field, IconButton } from '../controls';
import { unfinishedTexts } from '../markdown/instalments';
import { closeScreen, shownScreen } from '../screen';
import { conversationId, hasAllItems, itemIds, itemOf, working } from '../state';
import { rows } from '../transcript/runs';
import { follow, readingFrom } from '../transcript/scrolling';

const MAX_MATCHES = 2000;
const ROWS_ABOVE = 25;

interface Match {
  row: number;
  id: string;
  /** Which of its item's matches it is. */
  nth: number;
  excerpt: string;
}

const asked = signal<{ id?: string; query: string }>();
const isOpen = computed(() => asked.value !== undefined && asked.value.id === conversationId.value);

/** Opens the bar once that conversation is on screen. */
export function findIn(id: string | undefined, query: string): void {
  asked.value = { id, query };
}

export function showFind(): void {
  shownScreen.value = undefined;
  findIn(conversationId.value, '');
}

function close(): void {
  asked.value = undefined;
  closeScreen();
}

export function Find(): JSX.Element | null {
  return isOpen.value && !shownScreen.value ? <Bar request={asked.value!} /> : null;
}

/** It searches the items, since only some of them are drawn. */
function Bar({ request }: { request: { query: string } }): JSX.Element {
  const bar = useRef<HTMLDivElement>(null);
  const [query, setQuery] = useState(request.query);
  const [steps, setSteps] = useState(0);
  const [folded, setFolded] = useState(false);
  // The bar takes the keys at once, or they would land in the message, but searches only when all rows have come.
  const sought = hasAllItems.value ? query : '';
  const matches = useMemo(() => matchesOf(sought), [sought, itemIds.value, working.value]);
  const index = ((steps % matches.length) + matches.length) % matches.length;
  const match = matches[index];
  useLayoutEffect(() => {
    const input = bar.current!.querySelector('input')!;
    input.value ||= request.query;
    input.focus();
    input.select();
  }, [request]);
  useEffect(() => {
    setFolded(false);
    if (!match) return;
    readingFrom.value = Math.max(0, match.row - ROWS_ABOVE);
    const frame = requestAnimationFrame(() => setFolded(!reveal(match, query)));
    return () => {
      cancelAnimationFrame(frame);
      CSS.highlights.delete('found');
    };
  }, [sought, steps]);
  // The match may lie in the part of a long reply that has only now been drawn.
  const allDrawn = unfinishedTexts.value === 0;
  useEffect(() => {
    if (allDrawn && folded && match) setFolded(!reveal(match, query));
  }, [allDrawn]);

  const step = (by: number) => (): void => setSteps((taken) => taken + by);
  const search = (text: string): void => {
    setQuery(text.slice(0, MAX_QUERY_CHARACTERS));
    setSteps(0);
  };
  const count = `${matches.length}${matches.length === MAX_MATCHES ? '+' : ''}`;
  return (
    <div ref={bar} class="find column" role="search">
      <div class="history-head">
        <Field
          label="Find in conversation"
          onInput={search}
          keys={{ Enter: step(1), 'Shift+Enter': step(-1), Escape: close }}
        />
        <span class="faint age" role="status">
          {match ? `${index + 1} of ${count}` : sought && 'No results'}
        </span>
        <IconButton icon="arrow-up" label="Previous match" disabled={!match} onClick={step(-1)} />
        <IconButton icon="arrow-down" label="Next match" disabled={!match} onClick={step(1)} />
        <IconButton icon="close" label="Close find" onClick={close} />
      </div>
      {folded && match && <div class="faint clipped">{match.excerpt}</div>}
    </div>
  );
}

function matchesOf(query: string): Match[] {
  const matches: Match[] = [];
  if (!query) return matches;
  const pattern = patternOf(query, 'g');
  for (const { row, id } of rows.value.flatMap((ids, row) => ids.map((id) => ({ row, id })))) {
    const item = itemOf(id)!;
    const text = item.kind === 'tool' ? `${item.subject}\n${item.text}` : item.text;
    let nth = 0;
    for (const { index } of text.matchAll(pattern)) {
      if (matches.push({ row, id, nth: nth++, excerpt: excerptOf(text, index) }) === MAX_MATCHES) return matches;
    }
  }
  return matches;
}

/** Scrolls to a match and marks it. Says whether its text is drawn, which that of a folded row is not. */
function reveal({ row, id, nth }: Match, query: string): boolean {
  const scroller = document.querySelector('.transcript')!;
  const drawn = scroller.querySelector(`[data-item="${CSS.escape(id)}"]`);
  const element = drawn ?? scroller.querySelector(`[data-run="${CSS.escape(rows.value[row]?.[0] ?? id)}"]`);
  if (!element) return false;
  if (scroller.scrollHeight <= scroller.clientHeight) follow();
  const range = drawn && rangesIn(element, query)[nth];
  element.scrollIntoView({ block: 'center' });
  if (!range) return false;
  range.startContainer.parentElement!.scrollIntoView({ block: 'nearest' });
  const view = scroller.getBoundingClientRect();
  scroller.scrollTop += range.getBoundingClientRect().top - view.top - view.height / 2;
  CSS.highlights.set('found', new Highlight(range));
  return true;
}

function rangesIn(element: Element, query: string): Range[] {
  const ranges: Range[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const { index, 0: text } of node.textContent!.matchAll(patternOf(query, 'g'))) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + text.length);
      ranges.push(range);
    }
  }
  return ranges;
}
