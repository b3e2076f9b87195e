import { UNSPACED } from '../../protocol/input';

/** One way to read the word after an `@`. */
export interface Reading {
  name: string;
  lines?: { first: number; last: number };
}

export interface Mention {
  /** The most literal first: a full stop or `#3` may belong to the name. */
  readings: Reading[];
  /** Quotes or a line range show that a file was meant, so the user hears if there is none. */
  deliberate: boolean;
}

const CODE = /^ {0,3}(`{3,}|~{3,})[^]*?(?:^ {0,3}\1|(?![^]))|`[^`\n]*`/gm;
const BARE = String.raw`(?:\\ |(?!(?<=[${UNSPACED}])@)\S){1,1000}`;
const MENTION = new RegExp(String.raw`(?<=^|[\s([{,;"'${UNSPACED}])@(?:"([^"\n]{1,1000})"(#[L\d-]+)?|(${BARE}))`, 'gu');
/** The words that follow a file's extension, or its lines, with no space between. */
const ADJOINING_WORDS = new RegExp(String.raw`(?<=\.[A-Za-z\d]{1,10}(?:[#:][L\d:-]{1,30})?)[${UNSPACED}][^/]*$`, 'u');
/** Also as compilers and the chips write it: `:10`, `:10-20`, or with a column. */
const LINES = /^(.+?)(?:#L?|:)(\d{1,9})(?:-L?(\d{1,9})|:\d{1,9})?$/;
const CLOSING_PUNCTUATION = /(?:['’]s)?[.,;:!?)\]}"'。，、）]{0,9}$/;
const DECORATED =
  /^\s+(?:@\w+\s+){0,9}(?:def|class|async|export|function|public|private|protected|static|fun|func|void)\s/;

/** The words of a message that may be mentions. Code, e-mail addresses and decorators are not. */
export function mentionsIn(text: string): Mention[] {
  const prose = text.replace(CODE, ' ');
  return [...prose.matchAll(MENTION)].flatMap((match): Mention | [] => {
    const [whole, quoted, linesAfter = '', bare = ''] = match;
    if (quoted) return { readings: readingsOf(quoted + linesAfter), deliberate: true };
    const startsLine = /(^|\n)[ \t]*$/.test(prose.slice(Math.max(match.index - 80, 0), match.index));
    const after = prose.slice(match.index + whole.length, match.index + whole.length + 200);
    if (startsLine && /^\w+$/.test(bare) && /^[ \t]*\r?\n/.test(after) && DECORATED.test(after)) return [];
    const word = bare.replaceAll('\\ ', ' ');
    const names = new Set([word, word.replace(CLOSING_PUNCTUATION, ''), word.replace(ADJOINING_WORDS, '')]);
    const readings = [...names].filter((name) => /[^./]|^\.\/$/.test(name)).flatMap(readingsOf);
    return { readings, deliberate: word.includes('#') && readings.some(({ lines }) => lines) };
  });
}

function readingsOf(word: string): Reading[] {
  const [, name, from, to = from] = LINES.exec(word) ?? [];
  if (!name) return [{ name: word }];
  const [first, last] = [Math.max(Number(from), 1), Math.max(Number(to), 1)].sort((a, b) => a - b);
  return [{ name: word }, { name, lines: { first: first!, last: last! } }];
}
