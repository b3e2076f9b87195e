// Tab visits every control, which is too slow for a long conversation. The arrows go by row, hunk and card.
import './stops.css';
import { draft } from './composer/draft';
import { focusPart } from './focus';
import { onKeys } from './keys';
import { needsInput, working } from './state';
import { follow, hold } from './transcript/scrolling';

const IN_TRANSCRIPT = '.row:not(:has(> section.change)), section.change, .hunk, .prompt, .welcome:has(vscode-button)';
const ABOVE_INPUT = ':is(.permission-notices > *, .dock > *, .composer > .chips):has(button, vscode-button)';
const STOPS = `.find, section.stage-layer, .stage-layer:not([inert]) :is(${IN_TRANSCRIPT}), ${ABOVE_INPUT}`;

export function listenForStops(): void {
  // These two come before a control's own use of the arrows.
  document.addEventListener('keydown', onKeys({ 'Mod+ArrowUp': goUp, 'Mod+ArrowDown': goToInput }), { capture: true });
  document.addEventListener('keydown', onKeys({ ArrowUp: arrow(-1), ArrowDown: arrow(1), Tab: skipOlderRows }));
}

function goUp(): void {
  const from = document.activeElement!;
  if (!from.closest('.composer-line, .settings') && from !== document.body) return step(from, -1);
  const screen = document.querySelector<HTMLElement>('section.stage-layer');
  if (screen) return focusPart(screen);
  if (!needsInput.value) return step(draft.box.current!, -1);
  // The prompt is not drawn while the reader is far above it.
  const toPrompt = (): void => document.querySelector<HTMLElement>('.prompt')?.focus();
  follow();
  if (document.querySelector('.prompt')) toPrompt();
  else requestAnimationFrame(toPrompt);
}

function goToInput(): boolean {
  if (document.activeElement === draft.box.current) return false;
  draft.focus();
  return true;
}

function arrow(by: -1 | 1): () => boolean {
  return () => {
    const from = document.activeElement!;
    if (!from.matches(`${STOPS}, .row, .twistie, vscode-button`) || from.closest('section.stage-layer')) return false;
    // The key scrolls through a tall stop before it leaves it.
    if (from.matches(STOPS) && overhang(from, by) > 1) return false;
    step(from, by);
    return true;
  };
}

/** Tab from the conversation as a whole goes to the reader's place, not to its oldest button. */
function skipOlderRows(): boolean {
  const from = document.activeElement!;
  const last = from.matches('.transcript') && [...from.querySelectorAll<HTMLElement>(STOPS)].findLast(isReached);
  if (last) land(last);
  return Boolean(last);
}

function step(from: Element, by: -1 | 1): void {
  const stops = [...document.querySelectorAll<HTMLElement>(STOPS)];
  const lies = (side: number) => (stop: Element) => from.compareDocumentPosition(stop) & side;
  if (by > 0) return land(stops.find(lies(Node.DOCUMENT_POSITION_FOLLOWING)) ?? draft.box.current!);
  const above = stops.filter(lies(Node.DOCUMENT_POSITION_PRECEDING));
  const next = from.closest('.transcript') ? above.at(-1) : above.findLast(isReached);
  if (next) land(next);
}

function land(stop: HTMLElement): void {
  // New rows would carry the focused one out of sight.
  if (working.value && !needsInput.value && stop.closest('.transcript')) hold();
  focusPart(stop);
  stop.scrollIntoView({ block: 'nearest' });
}

/** It does not lie below the part of the conversation that is in view. */
function isReached(stop: Element): boolean {
  return overhang(stop, 1) < stop.getBoundingClientRect().height;
}

/** How far a stop reaches past the upper or lower edge of the transcript. */
function overhang(stop: Element, side: -1 | 1): number {
  const view = stop.closest('.transcript')?.getBoundingClientRect();
  const edge = side < 0 ? 'top' : 'bottom';
  return view ? side * (stop.getBoundingClientRect()[edge] - view[edge]) : 0;
}
