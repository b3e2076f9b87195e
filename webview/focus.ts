/** Moves the focus through what `selector` finds in `within`. */
export function stepFocus(within: HTMLElement, selector: string, by: number): void {
  const stops = [...within.querySelectorAll<HTMLElement>(selector)];
  stops[stops.indexOf(document.activeElement as HTMLElement) + by]?.focus();
}
