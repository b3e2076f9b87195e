import { diffWordsWithSpace } from 'diff';
import type { Hunk } from '../../src/protocol/changes';
import type { Span } from '../code/highlight';

export interface DiffRow {
  kind: 'context' | 'removed' | 'added';
  text: string;
  /** In the old text for a removed line, and otherwise in the new. */
  number: number;
  /** Where the line stands, or stood, in the new text. */
  newLine: number;
  /** The line that this one replaces, or is replaced by. */
  counterpart?: string;
}

const MAX_COMPARED_CHARACTERS = 1000;
const MAX_WORD_EDITS = 30;
/** Lines that share less than this are different lines, and marking their words would be noise. */
const MIN_SHARED = 0.4;

export function rowsOf({ oldLine, newLine, contextBefore, removed, added, contextAfter }: Hunk): DiffRow[] {
  const run = (kind: DiffRow['kind'], lines: string[], first: number, others: string[] = []): DiffRow[] =>
    lines.map((text, index) => ({
      kind,
      text,
      number: first + index,
      newLine: kind === 'removed' ? newLine : first + index,
      counterpart: others[index],
    }));
  return [
    ...run('context', contextBefore, newLine - contextBefore.length),
    ...run('removed', removed, oldLine, added),
    ...run('added', added, newLine, removed),
    ...run('context', contextAfter, newLine + added.length),
  ];
}

/** The spaces that every line of a hunk begins with. */
export function sharedIndentOf({ contextBefore, removed, added, contextAfter }: Hunk): number {
  const written = [contextBefore, removed, added, contextAfter].flat().filter((line) => line.trim());
  return written.reduce((least, line) => Math.min(least, line.search(/[^ ]/)), written[0]?.length ?? 0);
}

export function heightOf({ contextBefore, removed, added, contextAfter }: Hunk): number {
  return contextBefore.length + removed.length + added.length + contextAfter.length + 1;
}

/** Cuts a row's coloured spans where its changed words begin and end. */
export function withChangedWords(spans: Span[], { kind, text, counterpart }: DiffRow): Span[] {
  if (counterpart === undefined || text.length + counterpart.length > MAX_COMPARED_CHARACTERS) return spans;
  const [before, after] = kind === 'added' ? [counterpart, text] : [text, counterpart];
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MAX_WORD_EDITS }) ?? [];
  const shared = parts.reduce((sum, part) => sum + (part.added || part.removed ? 0 : part.value.trim().length), 0);
  if (shared <= MIN_SHARED * Math.min(before.trim().length, after.trim().length)) return spans;

  const waiting = [...spans];
  const cut: Span[] = [];
  for (const part of parts.filter((part) => (kind === 'added' ? !part.removed : !part.added))) {
    for (let left = part.value.length; left > 0 && waiting.length > 0;) {
      const { text: whole, classes } = waiting.shift()!;
      cut.push({ text: whole.slice(0, left), classes: part.added || part.removed ? `${classes} changed` : classes });
      if (whole.length > left) waiting.unshift({ text: whole.slice(left), classes });
      left -= whole.length;
    }
  }
  return cut;
}
