import type { FileChange, FileDiff, Hunk, Stage } from '../protocol/changes';
import type { Change, FileEdit, Standing } from './change-set';
import { hunksBetween, splitLines, withoutLineEnd, type LineHunk } from './lines';
import type { Paths } from './paths';

const CONTEXT_LINES = 2;

export function describeEdit(edit: FileEdit, paths: Paths, binary?: boolean): FileDiff {
  const lines = splitLines(edit.before);
  return describe(edit, binary ? [] : shownHunks(lines, hunksBetween(lines, splitLines(edit.after))), paths, binary);
}

/** Where a change leaves its file, and where it took it from. An applied move is held as the move back. */
export function placeOf(stage: Stage, { path, movedFrom }: Change): Pick<Change, 'path' | 'movedFrom'> {
  return stage === 'applied' && movedFrom ? { path: movedFrom, movedFrom: path } : { path, movedFrom };
}

/** An applied change is stored as the change that would undo it, so it is shown the other way round. */
export function describeChange(stage: Stage, standing: Standing, paths: Paths): FileChange {
  const { change, current, merged, collisions, revision } = standing;
  const { itemId, ownClickReason, onTrial, format } = change;
  const place = placeOf(stage, change);
  const hunks = format.binary ? [] : shownHunks(splitLines(current), standing.hunks, stage);
  const diff =
    stage === 'pending'
      ? describe({ ...place, before: current, after: merged }, hunks, paths, format.binary)
      : describe({ ...place, before: merged, after: current }, hunks.map(reversed), paths, format.binary);
  const stale = collisions.map(({ line, removed, added }) => ({
    line: line + 1,
    current: format.binary ? [] : removed.map(withoutLineEnd),
    proposed: format.binary ? [] : added.map(withoutLineEnd),
  }));
  return { ...diff, stage, revision, stale, itemId, ownClickReason, onTrial };
}

function describe(
  { path, movedFrom, before, after }: FileEdit,
  hunks: Hunk[],
  paths: Paths,
  binary?: boolean,
): FileDiff {
  const kind =
    before === after && !movedFrom ? 'edit' : before === null ? 'create' : after === null ? 'delete' : 'edit';
  return {
    path,
    label: paths.label(path),
    kind: movedFrom ? 'move' : kind,
    movedFromLabel: movedFrom && paths.label(movedFrom),
    binary,
    added: hunks.reduce((sum, hunk) => sum + hunk.added.length, 0),
    removed: hunks.reduce((sum, hunk) => sum + hunk.removed.length, 0),
    hunks,
  };
}

/** Neighbouring hunks share the lines between them, so that none is shown twice. */
function shownHunks(lines: string[], hunks: LineHunk[], stage: Stage = 'pending'): Hunk[] {
  const slice = (from: number, to: number): string[] => lines.slice(from, to).map(withoutLineEnd);
  let shift = 0;
  let shownUpTo = 0;
  return hunks.map(({ line, removed, added }, index) => {
    const end = line + removed.length;
    const contextBefore = slice(Math.max(shownUpTo, line - CONTEXT_LINES), line);
    shownUpTo = Math.min(end + CONTEXT_LINES, hunks[index + 1]?.line ?? lines.length);
    const newLine = line + shift + 1;
    shift += added.length - removed.length;
    return {
      oldLine: line + 1,
      newLine,
      contextBefore,
      removed: removed.map(withoutLineEnd),
      added: added.map(withoutLineEnd),
      contextAfter: slice(end, shownUpTo),
      lineEnds: stage === 'pending' ? lineEndChange(removed, added) : lineEndChange(added, removed),
    };
  });
}

function lineEndChange(before: string[], after: string[]): string | undefined {
  if (before.length === 0 || after.length === 0) return undefined;
  const [endedBefore, endsAfter] = [before, after].map((lines) => lines.at(-1)!.endsWith('\n'));
  if (endedBefore !== endsAfter) return `${endsAfter ? 'Adds' : 'Removes'} the newline at the end of the file`;
  const [from, to] = [before, after].map((lines) =>
    [lines.some((line) => line.endsWith('\r\n')) && 'CRLF', lines.some((line) => /(?<!\r)\n$/.test(line)) && 'LF']
      .filter(Boolean)
      .join(' and '),
  );
  return from && to && from !== to ? `Changes line ends from ${from} to ${to}` : undefined;
}

function reversed(hunk: Hunk): Hunk {
  return { ...hunk, oldLine: hunk.newLine, newLine: hunk.oldLine, removed: hunk.added, added: hunk.removed };
}
