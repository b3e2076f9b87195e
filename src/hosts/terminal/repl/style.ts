import { styleText } from 'node:util';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { visibleParts } from '../../../protocol/wording';
import { printable } from '../printable';

/** `styleText` heeds NO_COLOR. Each line is styled by itself, so that lines can be indented or dropped. */
function painter(format: Parameters<typeof styleText>[0]): (text: string) => string {
  return (text) => text.replace(/[^\n]+/g, (line) => styleText(format, line));
}

export const bold = painter('bold');
export const faint = painter('dim');
export const italic = painter('italic');
export const struck = painter('strikethrough');
export const red = painter('red');
export const green = painter('green');
export const yellow = painter('yellow');
export const cyan = painter('cyan');

/** Text that the user is asked to approve: what is seen is all that there is. */
export function visible(text: string): string {
  return visibleParts(text)
    .map((part, index) => (index % 2 === 0 ? part : `‹${part}›`))
    .join('');
}

export function wrapped(text: string, width: number): string {
  return text
    .split('\n')
    .map((line) => {
      if (stringWidth(line) <= width) return line;
      const indent = /^ {0,12}/.exec(line)![0];
      return hanging(indent, wrapAnsi(line, Math.max(width - indent.length, 8), { hard: true }));
    })
    .join('\n');
}

/** `mark` before the first line, and as much room before the others. */
export function hanging(mark: string, text: string): string {
  return mark + text.replace(/\n(?=[^\n])/g, `\n${' '.repeat(stringWidth(mark))}`);
}

/** Outside text on one line of at most `width` columns. */
export function clipped(text: string, width: number): string {
  const line = printable(text.slice(0, 1000)).replace(/[\n\t]+/g, ' ');
  if (stringWidth(line) <= width) return line;
  return `${wrapAnsi(line, Math.max(width - 1, 1), { hard: true, wordWrap: false, trim: false }).split('\n')[0]}…`;
}
