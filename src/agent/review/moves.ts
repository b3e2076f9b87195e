import type { ChangeSet } from '../../workspace/change-set';
import { asMoveBack } from '../../workspace/checkpoints/moves';

/**
 * Lets `work` update the ways back of `paths` one path at a time, and afterwards makes one change of each file that
 * is not where it started. `origins` says, by path, where `work` finds that a file has come from. `textsBefore`
 * has the earlier text of each file that has changed on disk already.
 */
export async function followingMoves<Result>(
  applied: ChangeSet,
  {
    paths,
    origins,
    textsBefore,
  }: { paths: string[]; origins: ReadonlyMap<string, string>; textsBefore?: Map<string, string | null> },
  work: () => Promise<Result> | Result,
): Promise<Result> {
  const earlier = new Map<string, string>();
  for (const path of paths) {
    const move = applied.affecting(path);
    if (!move?.movedFrom) continue;
    earlier.set(move.movedFrom, move.path);
    await applied.splitMove(move, textsBefore?.get(move.movedFrom));
  }
  try {
    return await work();
  } finally {
    const later = [...origins].map(([path, from]) => [path, earlier.get(from) ?? from] as const);
    for (const [path, origin] of [...later, ...earlier]) {
      const move = asMoveBack(applied.affecting(origin), applied.affecting(path));
      if (!move) continue;
      applied.put(move);
      applied.drop(path);
    }
  }
}
