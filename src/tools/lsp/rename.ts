import { counted } from '../../protocol/wording';
import type { FileEdit } from '../../workspace/change-set';
import { hashOf } from '../../workspace/hash';
import type { Replacement } from '../../workspace/language';
import { hunksBetween, splitLines } from '../../workspace/lines';
import type { Workspace } from '../../workspace/workspace';
import type { RunContext, ToolOutcome } from '../tool';
import { lineAfter } from './staged-lines';

/** Where the text of a file is in the staged view, which differs after a staged move. */
export function stagedPathOf({ staged }: Workspace, path: string): string {
  return staged.affecting(path)?.path ?? path;
}

/** Puts a rename on top of what is staged: all of it, or none, since half a rename breaks the code. */
export async function renameOutcome(
  workspace: Workspace,
  replacements: Replacement[],
  { seenHash }: RunContext,
): Promise<ToolOutcome> {
  const sources = [...new Set(replacements.map(({ path }) => path))];
  const editOf = (source: string): Promise<FileEdit[]> =>
    editFor(
      workspace,
      source,
      replacements.filter(({ path }) => path === source),
    );
  const edits = (await Promise.all(sources.map(editOf))).flat();
  if (edits.length === 0) throw new Error('The language service gave nothing to change.');
  const known = edits.filter(({ path, before }) => seenHash(path) === hashOf(before!));
  return {
    content: `Renamed in ${counted(replacements.length, 'place')}. No file was moved; if one must be, use Move.`,
    edits,
    seen: known.map(({ path, after }) => ({ path, text: after! })),
  };
}

async function editFor(workspace: Workspace, source: string, replacements: Replacement[]): Promise<FileEdit[]> {
  const { staged, files, paths } = workspace;
  const path = stagedPathOf(workspace, source);
  const [proposed, current] = await Promise.all([staged.read(path), files.read(source)]);
  if (!proposed) return [];
  const before = proposed.text;
  const lines = splitLines(before);
  const hunks = hunksBetween(splitLines(current?.text ?? null), lines);
  let length = 0;
  const starts = [0, ...lines.map((line) => (length += line.length))];
  const located = replacements.map((replacement) => {
    const { line, changed } = lineAfter(hunks, replacement.line);
    const offset = starts[line - 1]! + replacement.character - 1;
    const place = `${paths.label(path)}:${line}`;
    if (changed)
      throw new Error(`Nothing was renamed: ${place} has a staged change. Rename with Edit, or after the review.`);
    if (!before.startsWith(replacement.oldText, offset))
      throw new Error(`Nothing was renamed: the language service sees another text at ${place}. Rename with Edit.`);
    return { ...replacement, offset };
  });
  let after = '';
  let from = 0;
  for (const { offset, oldText, newText } of located.sort((a, b) => a.offset - b.offset)) {
    after += before.slice(from, offset) + newText;
    from = offset + oldText.length;
  }
  after += before.slice(from);
  return after === before ? [] : [{ path, before, after }];
}
