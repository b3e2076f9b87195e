import { splitLines } from '../../workspace/lines';

export interface Match {
  start: number;
  end: number;
  /** Indents a text the way the file does here. */
  reindent: (text: string) => string;
}

/** A text with differences folded away, and the way back to offsets in the original. */
interface Folded {
  text: string;
  originalOffset: (offset: number) => number | undefined;
}

const unchanged = (text: string): string => text;

/**
 * Tries the strictest rule first, and gives every match under the first rule that finds any. Line ends and Unicode
 * normal form cannot be seen, so they never count. Typographic quotes, and then a uniform indentation, are forgiven.
 */
export function findMatches(text: string, target: string): Match[] {
  const strict = occurrences(fold(text), fold(target).text, unchanged);
  if (strict.length > 0) return strict;
  const folded = fold(straightenQuotes(text));
  const needle = fold(straightenQuotes(target)).text;
  const lenient = occurrences(folded, needle, unchanged);
  if (lenient.length > 0) return lenient;
  return indentShifts(folded.text, needle)
    .flatMap((shift) => occurrences(folded, shift(needle), shift))
    .filter(({ start }) => start === 0 || text[start - 1] === '\n' || needle.startsWith('\n'))
    .sort((first, second) => first.start - second.start);
}

function straightenQuotes(text: string): string {
  return text.replace(/[‘’‚‛]/g, "'").replace(/[“”„‟]/g, '"');
}

function fold(original: string): Folded {
  // Where each piece that changed its length starts and ends in the folded text, and the drift after it.
  const pieces: { start: number; end: number; drift: number }[] = [];
  let drift = 0;
  const text = original.replace(/\r\n|[\u0080-\u{10ffff}]\p{M}*/gu, (piece: string, at: number) => {
    const folded = piece === '\r\n' ? '\n' : piece.normalize('NFD');
    if (folded.length === piece.length) return folded;
    const start = at - drift;
    drift += piece.length - folded.length;
    pieces.push({ start, end: start + folded.length, drift });
    return folded;
  });
  const originalOffset = (offset: number): number | undefined => {
    let low = 0;
    for (let high = pieces.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (pieces[middle]!.start < offset) low = middle + 1;
      else high = middle;
    }
    const previous = pieces[low - 1];
    return previous && offset < previous.end ? undefined : offset + (previous?.drift ?? 0);
  };
  return { text, originalOffset };
}

/** Overlapping ones too, since they make a target ambiguous. None starts or ends inside a letter. */
function occurrences({ text, originalOffset }: Folded, needle: string, reindent: Match['reindent']): Match[] {
  const matches: Match[] = [];
  for (let at = text.indexOf(needle); at >= 0 && needle; at = text.indexOf(needle, at + 1)) {
    const start = originalOffset(at);
    const end = originalOffset(at + needle.length);
    const splitsLetter = /^[\p{L}\p{M}][\p{M}\u1160-\u11ff]/u.test(needle.slice(-1) + text.charAt(at + needle.length));
    if (start !== undefined && end !== undefined && !splitsLetter) matches.push({ start, end, reindent });
  }
  return matches;
}

/** The ways to indent or outdent every line of the needle so that its first line is one of the text's. */
function indentShifts(text: string, needle: string): Match['reindent'][] {
  const first = splitLines(needle).find((line) => line.trim());
  if (!first) return [];
  const indentOf = (line: string): string => /^[ \t]*/.exec(line)![0];
  const given = indentOf(first);
  const alike = splitLines(text).filter((line) => line.trimStart().startsWith(first.trimStart()));
  return [...new Set(alike.map(indentOf))].flatMap((found) => {
    const [longer, shorter] = found.length > given.length ? [found, given] : [given, found];
    if (found === given || !longer.endsWith(shorter)) return [];
    const extra = longer.slice(0, longer.length - shorter.length);
    if (longer === found) return (lines: string) => lines.replace(/^(?=[ \t]*\S)/gm, extra);
    const allHaveIt = splitLines(needle).every((line) => !line.trim() || line.startsWith(extra));
    return allHaveIt ? (lines: string) => lines.replace(new RegExp(`^${extra}`, 'gm'), '') : [];
  });
}
