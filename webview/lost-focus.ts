import { draft } from './composer/draft';
import { focusPart } from './focus';

const PLACES = 'section.change, .row, section.stage-layer';

/**
 * An answered card goes, and would take the focus with it. The focus passes to the change, row or screen that held it,
 * so that a keyboard or a screen reader keeps its place, or else to the input. It never lands on another button.
 */
export function catchLostFocus(): void {
  let held: { element: Element; places: HTMLElement[] } | undefined;
  document.addEventListener('focusin', (event) => {
    const places = event.composedPath().filter((part) => part instanceof HTMLElement && part.matches(PLACES));
    held = { element: event.target as Element, places: places as HTMLElement[] };
  });
  document.addEventListener('focusout', () => {
    const left = held;
    // Some browsers report a removal this way too, just before it happens.
    queueMicrotask(() => held === left && left?.element.isConnected && (held = undefined));
  });
  new MutationObserver(() => {
    if (!held || held.element.isConnected) return;
    const place = held.places.find(({ isConnected }) => isConnected);
    held = undefined;
    if (!document.hasFocus() || document.activeElement !== document.body) return;
    if (place) focusPart(place);
    else draft.focus();
  }).observe(document.body, { childList: true, subtree: true });
}
