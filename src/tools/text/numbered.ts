import { withoutLineEnd } from '../../workspace/lines';

export const MAX_LINE_CHARACTERS = 2000;
const MAX_PAGE_CHARACTERS = 100_000;

export function isCut(line: string): boolean {
  return withoutLineEnd(line).length > MAX_LINE_CHARACTERS;
}

/** As many of the lines as fit on a page, each behind its number and a tab. */
export function numberedLines(lines: string[], firstNumber: number): string[] {
  const rows: string[] = [];
  let length = 0;
  for (const line of lines) {
    const text = withoutLineEnd(line);
    const shown = isCut(line) ? `${text.slice(0, MAX_LINE_CHARACTERS).toWellFormed()}[line cut here]` : text;
    length += shown.length;
    if (length > MAX_PAGE_CHARACTERS) break;
    rows.push(`${firstNumber + rows.length}\t${shown}`);
  }
  return rows;
}
