import { matchingLines } from './line-matches';

/** Puts `added` in place of `removed`, which starts at the zero-based `line`. Lines keep their line ends. */
export interface LineHunk {
  line: number;
  removed: string[];
  added: string[];
}

export function splitLines(text: string | null): string[] {
  // Several times quicker than a split on a look-behind, and every edit does it many times.
  const lines: string[] = [];
  for (let start = 0, end; text && start < text.length; start = end) {
    end = text.indexOf('\n', start) + 1 || text.length;
    lines.push(text.slice(start, end));
  }
  return lines;
}

export function withoutLineEnd(line: string): string {
  return line.replace(/\r?\n$/, '');
}

export function hunksBetween(before: string[], after: string[]): LineHunk[] {
  const { start, end } = sharedEnds(before, after);
  const oldLines = before.slice(start, before.length - end);
  const newLines = after.slice(start, after.length - end);
  const hunks: LineHunk[] = [];
  let oldFrom = 0;
  let newFrom = 0;
  for (const [oldAt, newAt] of [...matchingLines(oldLines, newLines), [oldLines.length, newLines.length] as const]) {
    if (oldAt > oldFrom || newAt > newFrom) {
      hunks.push({
        line: start + oldFrom,
        removed: oldLines.slice(oldFrom, oldAt),
        added: newLines.slice(newFrom, newAt),
      });
    }
    oldFrom = oldAt + 1;
    newFrom = newAt + 1;
  }
  return hunks;
}

/** How many lines the texts share at their start, and then at their end. */
function sharedEnds(first: string[], second: string[]): { start: number; end: number } {
  const shortest = Math.min(first.length, second.length);
  const sharedAt = (index: number): boolean => first.at(index) === second.at(index);
  let start = 0;
  while (start < shortest && sharedAt(start)) start++;
  let end = 0;
  while (end < shortest - start && sharedAt(-1 - end)) end++;
  return { start, end };
}

/** The hunks must not overlap. */
export function applyHunks(lines: string[], hunks: LineHunk[]): string {
  let text = '';
  let from = 0;
  for (const hunk of hunks.toSorted((first, second) => first.line - second.line)) {
    text += lines.slice(from, hunk.line).join('') + hunk.added.join('');
    from = hunk.line + hunk.removed.length;
  }
  return text + lines.slice(from).join('');
}
