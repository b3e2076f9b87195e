import path from 'node:path';
import type { GitShowing } from '../../tools/shell/facts';
import { askGit, runGit } from '../../workspace/git';

/** A status of `--name-status`, which may follow a commit's header or the lines of a graph. */
const STATUS = /(^|\s)[ACDMRTUXB]+\d*$/;
const STATUS_OF_PAIR = /(^|\s)[CR]\d+$/;

/** The files whose text a git command would print. Absent if that cannot be told. */
export async function filesShown(
  { real: top, directory, queries, objects, mayChange }: GitShowing,
  env: NodeJS.ProcessEnv,
  tracked: () => Promise<string[] | undefined>,
): Promise<string[] | undefined> {
  for (const id of objects) {
    // An id does not say which file or folder it is a version of.
    if (/^(blob|tree)/.test((await askGit(directory, ['cat-file', '-t', id], env)) ?? '')) return undefined;
  }
  const names = new Set<string>();
  let isExact = queries !== undefined && !mayChange;
  for (const query of queries ?? []) {
    try {
      const fields = (await runGit(directory, ['-c', 'diff.relative=false', ...query], env)).split('\0');
      for (const name of query.includes('--name-status') ? fields.filter(followsStatus) : fields) names.add(name);
    } catch (error) {
      // With an exit code git has refused, as it will the command itself. Otherwise it was cut short.
      if (typeof (error as { code?: unknown }).code !== 'number') return undefined;
      isExact = false;
    }
  }
  const possible = isExact ? [] : await tracked();
  return possible && [...[...names].filter(Boolean).map((name) => path.join(top, name)), ...possible];
}

function followsStatus(_field: string, index: number, fields: string[]): boolean {
  return STATUS.test(fields[index - 1] ?? '') || STATUS_OF_PAIR.test(fields[index - 2] ?? '');
}
