import { signal } from '@preact/signals';
import type { RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { rows } from './runs';

const ROWS_WHILE_FOLLOWING = 50;
const MAX_ROWS = 200;
const ROWS_A_STEP = 25;
const NEAR_EDGE_PIXELS = 500;
/** Zoom makes scroll positions fractional. */
const ROUNDING_PIXELS = 2;

/** The first row drawn while the user reads above the end; absent while the view follows the end. */
export const readingFrom = signal<number>();

// Rows that arrive above the first one, as those of a long conversation do, must not move a reader.
let firstId: string | undefined;
rows.subscribe((all) => {
  const arrived = firstId === undefined ? 0 : all.findIndex((ids) => ids.includes(firstId!));
  firstId = all[0]?.[0];
  if (arrived > 0 && readingFrom.value !== undefined) readingFrom.value += arrived;
});

export function drawnRows(): { start: number; end: number } {
  const count = rows.value.length;
  const start = Math.min(readingFrom.value ?? Infinity, Math.max(0, count - ROWS_WHILE_FOLLOWING));
  return { start, end: Math.min(count, start + MAX_ROWS) };
}

export function follow(): void {
  readingFrom.value = undefined;
}

export function hold(): void {
  readingFrom.value ??= drawnRows().start;
}

/** Follows the end until any upward input, and slides the window of rows as the reader nears its edges. */
export function useScrolling(ref: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const scroller = ref.current!;
    let lastTop = 0;
    const below = (): number => scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;
    const atEnd = (): boolean => below() < ROUNDING_PIXELS && drawnRows().end === rows.value.length;

    const slide = (): void => {
      const { start, end } = drawnRows();
      if (start > 0 && scroller.scrollTop < NEAR_EDGE_PIXELS) {
        // The browser keeps the reader's place as rows come in above, except at the very top.
        scroller.scrollTop ||= 1;
        readingFrom.value = Math.max(0, start - ROWS_A_STEP);
      } else if (end < rows.value.length && below() < NEAR_EDGE_PIXELS) {
        readingFrom.value = start + ROWS_A_STEP;
      }
    };
    const settle = (): void => {
      if (readingFrom.value === undefined) scroller.scrollTop = scroller.scrollHeight;
      lastTop = scroller.scrollTop;
    };
    scroller.onscroll = () => {
      if (scroller.scrollTop < lastTop && !atEnd()) hold();
      else if (scroller.scrollTop > lastTop && atEnd()) follow();
      if (readingFrom.value !== undefined) slide();
      lastTop = scroller.scrollTop;
    };
    const onWheel = ({ deltaY }: WheelEvent): void => {
      if (deltaY < 0 && scroller.scrollTop > 0) hold();
      else if (deltaY > 0 && atEnd()) follow();
    };
    scroller.addEventListener('wheel', onWheel, { passive: true });
    // What the user opens stays under the pointer.
    const onClick = ({ target }: MouseEvent): void => {
      if ((target as Element).closest('[aria-expanded="false"]')) hold();
    };
    scroller.addEventListener('click', onClick, { capture: true });

    const observer = new ResizeObserver(() => {
      if (atEnd()) follow();
      settle();
    });
    observer.observe(scroller);
    observer.observe(scroller.firstElementChild!);
    follow();
    const unsubscribe = readingFrom.subscribe(settle);
    return () => {
      observer.disconnect();
      unsubscribe();
    };
  }, []);
}
