import path from 'node:path';
import type { GitShowing } from '../../tools/shell/facts';
import { askGit, runGit } from '../../workspace/git';

/** A status of `--name-status`, which may follow a commit's header or the lines of a graph. */
const STATUS = /(^|\s)[ACDMRTUXB]+\d*$/;
const STATUS_OF_PAIR = /(^|\s)[CR]\d+$/;

const NO_SUCH_REVISION = /^fatal: (ambiguous argument|bad revision)/m;

/** The files whose text a git command would print. Absent if that cannot be told. */
export async function filesShown(
  { real: top, directory, queries, pathspecs, objects, mayChange }: GitShowing,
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
      const { code, stderr = '' } = error as { code?: unknown; stderr?: string };
      // Without an exit code, git was cut short.
      if (typeof code !== 'number') return undefined;
      // The command itself will be told the same, and print nothing.
      if (!NO_SUCH_REVISION.test(stderr)) isExact = false;
    }
  }
  const inTop = (found: Iterable<string>): string[] => [...found].flatMap((name) => (name ? path.join(top, name) : []));
  if (isExact) return inTop(names);
  const listing = ['ls-files', '-z', '--full-name', '--with-tree=HEAD', '--', ...pathspecs];
  const limited = pathspecs.length > 0 ? await askGit(directory, listing, env) : undefined;
  const possible = limited === undefined ? await tracked() : inTop(limited.split('\0'));
  return possible && [...inTop(names), ...possible];
}

function followsStatus(_field: string, index: number, fields: string[]): boolean {
  return STATUS.test(fields[index - 1] ?? '') || STATUS_OF_PAIR.test(fields[index - 2] ?? '');
}
