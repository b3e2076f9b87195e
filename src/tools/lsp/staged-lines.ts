// The model counts lines in the staged text, and a language service in the file as it is.
import { hunksBetween, splitLines, type LineHunk } from '../../workspace/lines';
import type { Workspace } from '../../workspace/workspace';

/** Where a line of one text is in the other. If the hunks changed it, this is where that change starts. */
export function lineAfter(hunks: LineHunk[], line: number): { line: number; changed: boolean } {
  let shift = 0;
  for (const { line: start, removed, added } of hunks) {
    if (line <= start) break;
    if (line <= start + removed.length) return { line: start + shift + 1, changed: true };
    shift += added.length - removed.length;
  }
  return { line: line + shift, changed: false };
}

/** Where a line of the staged text is in the file. */
export async function lineInFile(
  { staged, files }: Workspace,
  path: string,
  line: number,
): Promise<{ line: number; changed: boolean }> {
  const source = staged.affecting(path)?.movedFrom ?? path;
  const [proposed, current] = await Promise.all([staged.read(path), files.read(source)]);
  return lineAfter(hunksBetween(splitLines(proposed?.text ?? null), splitLines(current?.text ?? null)), line);
}
