import type { ChangeSet, Standing } from '../../workspace/change-set';
import type { LineHunk } from '../../workspace/lines';
import { followingMoves } from './moves';
import { savingNote, unlessGuarded } from './notes';
import type { ReviewParts } from './parts';

/** Writes, and tells what saving in the editor (a formatter, say) changed besides. */
export async function writeChange(
  { files, paths, mayQuote }: ReviewParts,
  set: ChangeSet,
  standing: Standing,
  hunks?: LineHunk[],
): Promise<string> {
  const written = await set.accept(standing, hunks);
  const saved = written && (await files.read(written.path))?.text;
  if (!written || saved === undefined || saved === written.text) return '';
  return unlessGuarded(savingNote(paths.label(written.path), written.text, saved), mayQuote(written.path));
}

/** Writes a pending change, and keeps the way back as an applied one. */
export function writeOnTrial(parts: ReviewParts, standing: Standing): Promise<string> {
  const { path, movedFrom } = standing.change;
  const paths = movedFrom ? [movedFrom, path] : [path];
  const origins = new Map(movedFrom ? [[path, movedFrom]] : []);
  return followingMoves(parts.sets.applied, { paths, origins }, () => writeKeepingWaysBack(parts, standing, paths));
}

async function writeKeepingWaysBack(parts: ReviewParts, standing: Standing, paths: string[]): Promise<string> {
  const { sets, files } = parts;
  const { itemId } = standing.change;
  const waysBack = await Promise.all(
    paths.map(async (file) => {
      // Undoing a second trial goes back to before the first, but keeps what the user typed between them.
      const earlier = await sets.applied.standing(file);
      const now = await files.read(file);
      const format = now?.format ?? earlier?.change.format ?? standing.change.format;
      return { path: file, format, proposed: earlier ? earlier.merged : (now?.text ?? null) };
    }),
  );
  const report = await writeChange(parts, sets.pending, standing);
  for (const wayBack of waysBack) {
    sets.applied.put({ ...wayBack, base: (await files.read(wayBack.path))?.text ?? null, itemId, onTrial: true });
  }
  return report;
}
