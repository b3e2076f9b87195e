import { diffArrays } from 'diff';

/** Puts `added` in place of `removed`, which starts at the zero-based `line`. Lines keep their line ends. */
export interface LineHunk {
  line: number;
  removed: string[];
  added: string[];
}

/** Beyond this many moved or repeated lines the exact diff takes seconds, so the rest becomes one hunk. */
const MAX_EDIT_LENGTH = 3000;

export function splitLines(text: string | null): string[] {
  return text ? text.split(/(?<=\n)/) : [];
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

/** Lines found on one side only cannot match, and leaving them out keeps the diff of a rewrite quick. */
function matchingLines(before: string[], after: string[]): (readonly [number, number])[] {
  const oldIndexes = indexesAlsoIn(before, after);
  const newIndexes = indexesAlsoIn(after, before);
  const parts = diffArrays(
    oldIndexes.map((index) => before[index]),
    newIndexes.map((index) => after[index]),
    { maxEditLength: MAX_EDIT_LENGTH },
  );
  const pairs: (readonly [number, number])[] = [];
  let oldAt = 0;
  let newAt = 0;
  for (const part of parts ?? []) {
    if (part.added) newAt += part.count;
    else if (part.removed) oldAt += part.count;
    else for (let left = part.count; left > 0; left--) pairs.push([oldIndexes[oldAt++]!, newIndexes[newAt++]!]);
  }
  return pairs;
}

function indexesAlsoIn(lines: string[], others: string[]): number[] {
  const known = new Set(others);
  return [...lines.keys()].filter((index) => known.has(lines[index]!));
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
