import type { Splice } from './entries';

export function spliceBetween(from: string, to: string): Splice {
  const shortest = Math.min(from.length, to.length);
  let keepStart = 0;
  while (keepStart < shortest && from.charCodeAt(keepStart) === to.charCodeAt(keepStart)) keepStart++;
  let keepEnd = 0;
  while (
    keepEnd < shortest - keepStart &&
    from.charCodeAt(from.length - 1 - keepEnd) === to.charCodeAt(to.length - 1 - keepEnd)
  )
    keepEnd++;
  return { keepStart, keepEnd, text: to.slice(keepStart, to.length - keepEnd) };
}

export function applySplice(from: string, { keepStart, keepEnd, text }: Splice): string {
  return from.slice(0, keepStart) + text + from.slice(from.length - keepEnd);
}
