/** Moves the focus through what `selector` finds in `within`. */
export function stepFocus(within: HTMLElement, selector: string, by: number): void {
  const stops = [...within.querySelectorAll<HTMLElement>(selector)];
  stops[stops.indexOf(document.activeElement as HTMLElement) + by]?.focus();
}

/** Focuses a part of the panel that Tab passes by. */
export function focusPart(part: HTMLElement): void {
  if (part.tabIndex < 0) part.tabIndex = -1;
  part.focus({ preventScroll: true });
}
