import { currentBranch } from '../../store/log';
import type { UndoPlan } from '../../tools/undo';
import type { FileEdit } from '../../workspace/change-set';
import { asTextChange } from '../../workspace/checkpoints/text-change';
import { compare } from '../../workspace/comparison';
import { isSavedAlike } from '../../workspace/encoding';
import type { RewindParts } from './parts';
import { Since } from './since';

/** What the undo tool would take back: everything since the `turns`-th latest message that led to a change. */
export async function planUndo(parts: RewindParts, turns: number): Promise<UndoPlan> {
  const { journal, sets } = parts;
  const entries = await journal.log.everyEntry();
  const starts = new Set<string>();
  let start: string | null = null;
  for (const entry of currentBranch(entries).branch) {
    if (entry.type === 'user') start = entry.parentId;
    const changes =
      entry.type === 'touched' ? entry.touches.length > 0 : entry.type === 'change' && entry.stage === 'pending';
    if (changes && start) starts.add(start);
  }
  const entryId = [...starts].at(-turns);
  if (!entryId) throw new Error(`Files were changed in ${starts.size} turns of this conversation, not in ${turns}.`);
  const since = new Since(parts, entries, entryId);
  const staged = since.restaged().flatMap((path) => sets.pending.affecting(path) ?? []);
  return {
    paths: [...new Set([...since.steps.keys(), ...staged.flatMap(({ path, movedFrom }) => [path, movedFrom ?? path])])],
    edits: (wanted) => editsFor(parts, since, wanted),
  };
}

async function editsFor(
  { sets, files, paths }: RewindParts,
  since: Since,
  wanted: string[],
): Promise<{ edits: FileEdit[]; remarks: string[] }> {
  const edits = new Map<string, FileEdit>();
  const remarks = [...since.gaps];
  for (const path of since.restaged().filter((path) => wanted.includes(path))) {
    const standing = await sets.pending.standing(path);
    if (!standing) continue;
    const earlier = since.earlier.changes.pending.get(path);
    const after = earlier ? compare(earlier, standing.current).merged : standing.current;
    const origin = earlier ? undefined : standing.change.movedFrom;
    edits.set(path, { path: origin ?? path, movedFrom: origin && path, before: standing.merged, after });
  }
  const reversals = await since.reversals((path) => wanted.includes(path));
  const bytesOf = await files.contents.load(reversals.flatMap(({ from, to }) => [from, to]));
  for (const reversal of reversals) {
    const { path, left } = reversal;
    const change = await asTextChange(files, reversal, bytesOf);
    if (left) remarks.push(`${paths.label(path)}, as the user is told: ${left}`);
    else if (!change) remarks.push(`${paths.label(path)} was left, as only the user's Rewind can restore it.`);
    if (!change) continue;
    const before = (await sets.pending.read(path))?.text ?? null;
    edits.set(path, { path, before, after: change.proposed, format: change.format });
  }
  for (const [path, origin] of since.origins.byPath) {
    const [removal, restoral] = [edits.get(path), edits.get(origin)];
    if (!removal?.format || removal.after !== null || removal.before === null || (await sets.pending.read(origin)))
      continue;
    edits.delete(path);
    if (restoral?.format && isSavedAlike(restoral.format, removal.format))
      edits.set(origin, { ...restoral, movedFrom: path, before: removal.before });
    else remarks.push(`${paths.label(path)} was left: it was moved from ${paths.label(origin)}, so both must go back.`);
  }
  return { edits: [...edits.values()].filter((edit) => edit.before !== edit.after || edit.movedFrom), remarks };
}
