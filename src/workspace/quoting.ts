// Differences as the model is told of them.
import { shortened } from '../protocol/wording';
import { hunksBetween, splitLines, withoutLineEnd, type LineHunk } from './lines';

const MAX_QUOTED_CHARACTERS = 6000;

export function quoteHunks(hunks: LineHunk[]): string {
  const marked = (mark: string, lines: string[]): string[] => lines.map((line) => mark + withoutLineEnd(line));
  const rows = hunks.flatMap(({ line, removed, added }) => [
    `@@ line ${line + 1}`,
    ...marked('-', removed),
    ...marked('+', added),
  ]);
  return shortened(rows.join('\n'), MAX_QUOTED_CHARACTERS);
}

export function quoteDifference(before: string | null, after: string | null): string {
  return quoteHunks(hunksBetween(splitLines(before), splitLines(after)));
}
