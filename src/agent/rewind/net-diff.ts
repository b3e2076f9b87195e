import { listed } from '../../protocol/wording';
import type { Change } from '../../workspace/change-set';
import { asMoveBack } from '../../workspace/checkpoints/moves';
import { reverse, type Reversal } from '../../workspace/checkpoints/reversal';
import { asTextChange } from '../../workspace/checkpoints/text-change';
import { isSame, stepsByPath } from '../../workspace/checkpoints/versions';
import { compare } from '../../workspace/comparison';
import { followingMoves } from '../review/moves';
import type { RewindParts } from './parts';

const MAX_FILES = 200;
const MAX_CHARACTERS = 8_000_000;

/**
 * Puts the way back from what was applied unseen into the `applied` change set, without logging it.
 * Gives a notice if some of it cannot be shown. The caller holds the review's turn.
 */
export async function showNetDiff(parts: RewindParts): Promise<string | undefined> {
  const { journal, sets, paths } = parts;
  const origins = new Map(journal.state.turnTouches.origins);
  const { changes, hidden } = await waysBack(parts, origins);
  await foldIntoLogged(parts, changes, origins);
  for (const [path, origin] of origins) {
    const move = asMoveBack(changes.get(origin), changes.get(path));
    if (move) changes.set(origin, move).delete(path);
    const isGone = hidden.includes(origin) || changes.get(origin)?.base === null;
    // To undo this half alone would leave the file nowhere.
    if (isGone && changes.get(path)?.proposed === null && changes.delete(path)) hidden.push(path);
  }
  sets.applied.restore(new Map([...journal.state.changes.applied, ...changes]));
  if (hidden.length === 0) return undefined;
  return `Also changed, but not shown as a diff: ${listed(hidden.map((path) => paths.label(path)))}. Rewind covers them.`;
}

async function waysBack(
  { journal, files }: RewindParts,
  origins: ReadonlyMap<string, string>,
): Promise<{ changes: Map<string, Change>; hidden: string[] }> {
  const steps = stepsByPath(journal.state.turnTouches.unreviewed);
  const isNew = (path: string): number => Number(!steps.get(path)![0]!.before);
  const arrivals = new Map([...origins].map(([path, origin]) => [origin, path]));
  // Where a command made thousands of files, the few that it altered are what the user needs to see.
  const sorted = [...steps.keys()].sort((first, second) => isNew(first) - isNew(second));
  const all = [...new Set(sorted.flatMap((path) => [path, arrivals.get(path) ?? path]))].filter((path) =>
    steps.has(path),
  );
  const reversals: Reversal[] = [];
  for (const path of all.slice(0, MAX_FILES))
    reversals.push(await reverse(files, steps.get(path)!, steps.get(path)!.at(-1)!.after));
  const bytesOf = await files.contents.load(reversals.flatMap(({ from, to }) => [from, to]));
  const hidden = all.slice(MAX_FILES);
  const changes = new Map<string, Change>();
  let room = MAX_CHARACTERS;
  for (const reversal of reversals.filter(({ from, to, left }) => left || !isSame(from, to))) {
    const change = await asTextChange(files, reversal, bytesOf);
    const size = (change?.base?.length ?? 0) + (change?.proposed?.length ?? 0);
    if (!change || size > room) {
      hidden.push(reversal.path);
      continue;
    }
    room -= size;
    changes.set(change.path, change);
  }
  return { changes, hidden };
}

/** Takes out of `changes` what has happened to a file on trial, or to a moved one that is partly decided. */
async function foldIntoLogged(
  { journal, sets: { applied } }: RewindParts,
  changes: Map<string, Change>,
  origins: ReadonlyMap<string, string>,
): Promise<void> {
  const logged = new Map<string | undefined, Change>();
  for (const change of journal.state.changes.applied.values()) {
    if (change.movedFrom) logged.set(change.movedFrom, change);
    if (change.movedFrom || change.onTrial) logged.set(change.path, change);
  }
  const later = [...changes.values()].filter(({ path }) => logged.has(path) || logged.has(origins.get(path)));
  for (const { path } of later) changes.delete(path);
  if (later.length === 0 || !journal.log.isWriter) return;
  applied.restore(journal.state.changes.applied);
  const textsBefore = new Map(later.map(({ path, proposed }) => [path, proposed]));
  await followingMoves(applied, { paths: [...textsBefore.keys()], origins, textsBefore }, () => {
    for (const change of later) {
      const earlier = applied.affecting(change.path);
      if (!earlier) applied.put({ ...change, onTrial: logged.get(origins.get(change.path))?.onTrial });
      else applied.put({ ...earlier, base: change.base, proposed: compare(earlier, change.proposed).merged });
    }
  });
}
