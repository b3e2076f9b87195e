import path from 'node:path';
import type { GitShowing } from '../../tools/shell/facts';
import { askGit, runGit } from '../../workspace/git';

/** A status of `--name-status`, which may follow a commit's header or the lines of a graph. */
const STATUS = /(^|\s)[ACDMRTUXB]+\d*$/;
const STATUS_OF_PAIR = /(^|\s)[CR]\d+$/;

const NO_SUCH_REVISION = /^fatal: (ambiguous argument|bad revision)/m;

/** The files whose text a git command would print. Absent if that cannot be told. */
export async function filesShown(
  showing: GitShowing,
  env: NodeJS.ProcessEnv,
  tracked: () => Promise<string[] | undefined>,
): Promise<string[] | undefined> {
  const { real: top, directory, queries, pathspecs, mayChange } = showing;
  if (await showsNameless(showing, env)) return undefined;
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

/** Whether an id, a tag or another reference leads to a blob or a tree. */
async function showsNameless(
  { directory, objects, showsReferences }: GitShowing,
  env: NodeJS.ProcessEnv,
): Promise<boolean> {
  try {
    const references = showsReferences
      ? await runGit(directory, ['for-each-ref', '--format=%(objectname)^{}'], env)
      : '';
    const input = references + objects.map((name) => `${name}\n`).join('');
    const kinds = input && (await runGit(directory, ['cat-file', '--batch-check=%(objecttype)'], env, input));
    return /^(blob|tree)$/m.test(kinds);
  } catch (error) {
    // With an exit code, git has found no repository or a faulty name, and the command itself will fail too.
    const { code, stdout = '' } = error as { code?: unknown; stdout?: string };
    return typeof code !== 'number' || /^(blob|tree)$/m.test(stdout);
  }
}

function followsStatus(_field: string, index: number, fields: string[]): boolean {
  return STATUS.test(fields[index - 1] ?? '') || STATUS_OF_PAIR.test(fields[index - 2] ?? '');
}
