import { applyHunks, hunksBetween, splitLines, withoutLineEnd } from '../../workspace/lines';
import { findMatches } from './match';
import { numberedLines } from './numbered';

const MAX_NEAREST_LINES = 20;

/** The one place that computes an edit's result. Every character outside the lines that differ is kept. */
export function replaceText(text: string, target: string, replacement: string, everywhere: boolean): string {
  const matches = findMatches(text, target);
  if (matches.length === 0 && target.includes('\n') && text.includes('\r') && !text.includes('\n')) {
    throw new Error('The lines of this file end in a lone carriage return. Write \\r for each line break.');
  }
  if (matches.length === 0) throw new Error(`old_string is not in the file.${nearestLines(text, target)}`);
  if (matches.length > 1 && !everywhere) {
    const lines = matches.slice(0, 10).map(({ start }) => text.slice(0, start).split('\n').length);
    throw new Error(
      `old_string matches ${matches.length} places (lines ${lines.join(', ')}${matches.length > 10 ? ', …' : ''}). ` +
        'Add surrounding lines to pick one, or set replace_all.',
    );
  }
  let result = '';
  let from = 0;
  const needsLineEnd = (target + replacement).includes('\n');
  let line = { reaches: -1, end: '\n' };
  for (const { start, end, reindent } of matches) {
    if (start < from) continue;
    // Once a line, since a minified file has thousands of matches on one.
    if (needsLineEnd && end > line.reaches)
      line = { reaches: text.indexOf('\n', end - 1) + 1 || Infinity, end: lineEndNear(text, end) };
    result +=
      text.slice(from, start) + rewrite(text.slice(start, end), reindent(target), reindent(replacement), line.end);
    from = end;
  }
  return result + text.slice(from);
}

/** Models write `\n`. A whole new text takes the line ends of the one that it replaces, unless it brings its own. */
export function replaceWhole(text: string, replacement: string): string {
  return replacement.includes('\r\n') ? replacement : rewrite(text, text, replacement, lineEndNear(text, text.length));
}

/** `found` is `target` as the file spells it, line for line. */
function rewrite(found: string, target: string, replacement: string, lineEnd: string): string {
  if (![found, target, replacement].some((text) => /[\r\n]/.test(text)) && target !== replacement) return replacement;
  if ([target, replacement].some((text) => text.endsWith('\r')))
    return rewriteLines(found, target, replacement, lineEnd);
  // With every line ended, a last line that merely gains a successor still counts as unchanged.
  return withoutLineEnd(rewriteLines(found + lineEnd, `${target}\n`, `${replacement}\n`, lineEnd));
}

function rewriteLines(found: string, target: string, replacement: string, lineEnd: string): string {
  const foundLines = splitLines(found);
  const plainLines = (text: string): string[] => splitLines(text.replaceAll('\r\n', '\n'));
  const hunks = hunksBetween(plainLines(target), plainLines(replacement)).map((hunk) => {
    const added = hunk.added.map((line, index) => {
      const counterpart = foundLines[hunk.line + Math.min(index, hunk.removed.length - 1)];
      return line.replace(/\n$/, /\r?\n$/.exec(counterpart ?? '')?.[0] ?? lineEnd);
    });
    return { ...hunk, added };
  });
  return applyHunks(foundLines, hunks);
}

function lineEndNear(text: string, offset: number): string {
  const next = text.indexOf('\n', offset - 1);
  return text[(next >= 0 ? next : text.lastIndexOf('\n')) - 1] === '\r' ? '\r\n' : '\n';
}

/** The stretch of the file that shares the most words with the target. */
function nearestLines(text: string, target: string): string {
  const wordsOf = (part: string): Set<string> => new Set(part.normalize().match(/[\p{L}\p{N}_]+/gu));
  const wanted = wordsOf(target);
  const lines = splitLines(text);
  const scores = lines.map((line) => [...wordsOf(line)].filter((word) => wanted.has(word)).length);
  const size = Math.min(splitLines(target).length, MAX_NEAREST_LINES);
  let best = { score: 0, end: 0 };
  let score = 0;
  for (const [index, lineScore] of scores.entries()) {
    score += lineScore - (scores[index - size] ?? 0);
    if (score > best.score) best = { score, end: index + 1 };
  }
  if (best.score === 0) return ' Nothing in it comes near; read it again.';
  const from = Math.max(best.end - size - 1, 0);
  return ` The nearest lines are:\n${numberedLines(lines.slice(from, best.end + 1), from + 1).join('\n')}`;
}
