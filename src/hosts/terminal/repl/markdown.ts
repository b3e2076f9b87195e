import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import stringWidth from 'string-width';
import { printable } from '../printable';
import { bold, cyan, faint, hanging, italic, struck, wrapped } from './style';

export function markdown(text: string, width: number): string {
  return blocks(Lexer.lex(printable(text)), width, '\n\n');
}

/** How much of a growing text is whole blocks, which nothing that follows will change. */
export function settledLength(text: string): number {
  const last = Lexer.lex(text).findLast(({ type }) => type !== 'space');
  return last ? Math.max(text.lastIndexOf(last.raw.trimEnd()), 0) : 0;
}

function blocks(tokens: Token[], width: number, gap: string): string {
  return tokens.flatMap((token) => block(token as MarkedToken, width) || []).join(gap);
}

function block(token: MarkedToken, width: number): string {
  switch (token.type) {
    case 'space':
    case 'checkbox':
      return '';
    case 'heading':
      return bold(wrapped(inline(token.tokens), width));
    case 'code':
      // It is not wrapped, so that it can be copied.
      return hanging('  ', cyan(token.text));
    case 'blockquote':
      return blocks(token.tokens, width - 2, '\n\n').replace(/^/gm, faint('│ '));
    case 'hr':
      return faint('─'.repeat(Math.max(Math.min(width, 40), 1)));
    case 'list':
      return token.items
        .map((item, index) => {
          const box = item.task ? (item.checked ? '[x] ' : '[ ] ') : '';
          const mark = `${token.ordered ? `${Number(token.start) + index}.` : '•'} ${box}`;
          return hanging(mark, blocks(item.tokens, width - mark.length, '\n'));
        })
        .join('\n');
    case 'table':
      return table(token, width);
    default:
      return wrapped(inline([token]), width).trimEnd();
  }
}

function table({ header, rows }: Tokens.Table, width: number): string {
  const cells = [header, ...rows].map((row) => row.map((cell) => inline(cell.tokens)));
  const [names = [], ...body] = cells;
  const widths = names.map((_, column) => Math.max(...cells.map((row) => stringWidth(row[column]!))));
  const line = (row: string[]): string =>
    row
      .map((cell, column) => cell + ' '.repeat(widths[column]! - stringWidth(cell)))
      .join('  ')
      .trimEnd();
  const rule = line(widths.map((each) => '─'.repeat(each)));
  if (rule.length <= width || body.length === 0) return [bold(line(names)), faint(rule), ...body.map(line)].join('\n');
  const record = (row: string[]): string => row.map((cell, column) => `${bold(names[column]!)}: ${cell}`).join('\n');
  return wrapped(body.map(record).join('\n\n'), width);
}

function inline(tokens: Token[]): string {
  return tokens.map((token) => span(token as MarkedToken)).join('');
}

function span(token: MarkedToken): string {
  const text =
    'tokens' in token && token.tokens ? inline(token.tokens) : printable('text' in token ? token.text : token.raw);
  switch (token.type) {
    case 'strong':
      return bold(text);
    case 'em':
      return italic(text);
    case 'del':
      return struck(text);
    case 'codespan':
      return cyan(text);
    case 'link':
    case 'image':
      return token.href === token.text ? text : `${text} ${faint(`(${printable(token.href)})`)}`;
    case 'br':
      return '\n';
    case 'checkbox':
      return '';
    default:
      return text;
  }
}
