import { listed } from '../../protocol/wording';
import type { Change } from '../../workspace/change-set';
import { reverse, type Reversal } from '../../workspace/checkpoints/reversal';
import { asTextChange } from '../../workspace/checkpoints/text-change';
import { isSame, stepsByPath } from '../../workspace/checkpoints/versions';
import { compare } from '../../workspace/comparison';
import type { RewindParts } from './parts';

const MAX_FILES = 200;
const MAX_CHARACTERS = 8_000_000;

/**
 * Puts the way back from what was applied unseen into the `applied` change set, without logging it.
 * Gives a notice if some of it cannot be shown. The caller holds the review's turn.
 */
export async function showNetDiff({ journal, sets, files, paths }: RewindParts): Promise<string | undefined> {
  const all = [...stepsByPath(journal.state.turnTouches.unreviewed)];
  // Where a command made thousands of files, the few that it altered are what the user needs to see.
  all.sort(([, first], [, second]) => Number(!first[0]!.before) - Number(!second[0]!.before));
  const reversals: Reversal[] = [];
  for (const [, steps] of all.slice(0, MAX_FILES)) reversals.push(await reverse(files, steps, steps.at(-1)!.after));
  const bytesOf = await files.contents.load(reversals.flatMap(({ from, to }) => [from, to]));
  const hidden = all.slice(MAX_FILES).map(([path]) => path);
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
    const trial = journal.state.changes.applied.get(change.path);
    if (!trial?.onTrial) changes.set(change.path, change);
    else if (journal.log.isWriter) {
      sets.applied.put({ ...trial, base: change.base, proposed: compare(trial, change.proposed).merged });
    }
  }
  sets.applied.restore(new Map([...journal.state.changes.applied, ...changes]));
  if (hidden.length === 0) return undefined;
  return `Also changed, but not shown as a diff: ${listed(hidden.map((path) => paths.label(path)))}. Rewind covers them.`;
}
