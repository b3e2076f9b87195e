import path from 'node:path';
import type { CommandFacts, TreeRead } from '../../tools/shell/facts';
import { statOf } from '../../workspace/disk';
import { askGit } from '../../workspace/git';
import type { Search } from '../../workspace/search';
import { isCritical } from './places';
import type { Policy, Request } from './policy';

export interface SurveyTools {
  search: Search;
  env: NodeJS.ProcessEnv;
}

const TIMEOUT_MS = 5000;

/** Lists the folders that a command reads or removes whole, so that the decision itself need not touch the disk. */
export async function survey(
  { parts }: CommandFacts,
  policy: Policy,
  tools: SurveyTools,
  signal: AbortSignal,
): Promise<Request['beneath']> {
  const keyOf = ({ reach, real }: TreeRead): string => `${reach} ${real}`;
  const listings = new Map<string, string[] | undefined>();
  const deadline = AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]);
  for (const { readsTrees, removes } of parts) {
    for (const tree of [...readsTrees, ...removes.filter(({ real }) => !isCritical(real, policy))]) {
      if (!listings.has(keyOf(tree)))
        listings.set(keyOf(tree), await list(tree, tools, deadline).catch(() => undefined));
    }
  }
  return (tree) => {
    const { endings = [''] } = tree;
    return listings.get(keyOf(tree))?.filter((file) => endings.some((ending) => file.endsWith(ending)));
  };
}

async function list(
  { real: folder, reach }: TreeRead,
  { search, env }: SurveyTools,
  signal: AbortSignal,
): Promise<string[] | undefined> {
  if (reach === 'tracked') {
    // The folder may be gone from the disk and yet show in a diff.
    const start = statOf(folder)?.isDirectory() ? folder : path.dirname(folder);
    const listing = (...flags: string[]): Promise<string | undefined> =>
      askGit(start, ['--literal-pathspecs', 'ls-files', '-z', ...flags, '--', folder], env);
    const tracked = (await listing('--with-tree=HEAD')) ?? (await listing());
    if (tracked !== undefined) return tracked.split('\0').flatMap((name) => (name ? path.join(start, name) : []));
  }
  if (!statOf(folder)?.isDirectory()) return [];
  const flags = { visible: ['--no-hidden'], unignored: [], tracked: [], all: ['--no-ignore'] }[reach ?? 'all'];
  const { lines, cutShort } = await search.run(['--files', ...flags], folder, { namesOnly: true, signal });
  return cutShort ? undefined : lines.map((line) => line.path);
}
