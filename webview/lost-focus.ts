import { draft } from './composer/draft';

/**
 * An answered card goes, and would take the focus with it. The focus passes to the row that held the card, so that a
 * keyboard or a screen reader keeps its place, or else to the input. It never lands on another button.
 */
export function catchLostFocus(): void {
  let held: { element: Element; row: HTMLElement | null } | undefined;
  document.addEventListener('focusin', ({ target }) => {
    const element = target as Element;
    held = { element, row: element.closest('.row') };
  });
  document.addEventListener('focusout', () => {
    const left = held;
    // Some browsers report a removal this way too, just before it happens.
    queueMicrotask(() => held === left && left?.element.isConnected && (held = undefined));
  });
  new MutationObserver(() => {
    if (!held || held.element.isConnected) return;
    const { row } = held;
    held = undefined;
    if (!document.hasFocus() || document.activeElement !== document.body) return;
    if (!row) return draft.focus();
    (row.isConnected ? row : document.querySelector<HTMLElement>('.transcript'))?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
