import path from 'node:path';
import type { CommandFacts, GitShowing, TreeRead } from '../../tools/shell/facts';
import { isScanned } from '../../workspace/checkpoints/on-disk';
import { statOf } from '../../workspace/disk';
import { askGit } from '../../workspace/git';
import { isInside } from '../../workspace/paths';
import type { Search } from '../../workspace/search';
import { timeLimit } from '../../workspace/waiting';
import { filesShown } from './git-survey';
import { inWorkspace, isCritical } from './places';
import { acceptsEdits, type Policy, type Survey } from './policy';

export interface SurveyTools {
  search: Search;
  env: NodeJS.ProcessEnv;
  /** Whether a checkpoint of this root can be taken now. */
  canCheckpoint: (root: string, signal: AbortSignal) => Promise<boolean>;
}

const TIMEOUT_MS = 5000;

/** Looks at the places that a command points to, so that the decision itself need not touch the disk. */
export async function survey(
  { parts }: CommandFacts,
  policy: Policy,
  tools: SurveyTools,
  signal: AbortSignal,
): Promise<Survey> {
  const keyOf = ({ reach, real }: TreeRead): string => `${reach} ${real}`;
  const listings = new Map<string, string[] | undefined>();
  const listed = async (tree: TreeRead): Promise<string[] | undefined> => {
    if (!listings.has(keyOf(tree))) listings.set(keyOf(tree), await list(tree, tools, signal).catch(() => undefined));
    return listings.get(keyOf(tree));
  };
  const removed = parts.flatMap((part) => part.removes).filter(({ real }) => !isCritical(real, policy));
  for (const tree of [...parts.flatMap((part) => part.readsTrees), ...removed]) await listed(tree);

  const shown = new Map<GitShowing, string[] | undefined>();
  for (const showing of parts.flatMap((part) => part.showsFromGit)) {
    // A repository's configuration can name filters that a diff runs, and nobody has vouched for one outside.
    const queries = inWorkspace(showing.directory, policy) ? showing.queries : undefined;
    const tracked = (): Promise<string[] | undefined> => listed({ ...showing, reach: 'tracked' });
    shown.set(showing, await filesShown({ ...showing, queries }, tools.env, tracked));
  }

  const beyondUndo = new Set<string>();
  const written = acceptsEdits(policy) ? parts.flatMap((part) => [...part.writes, ...part.redirects]) : [];
  const recorded = new Map<string, Set<string>>();
  for (const target of written) {
    const removesFolder = removed.some(({ real }) => real === target.real) && statOf(target.real)?.isDirectory();
    const lost = removesFolder ? await listed(target) : statOf(target.real)?.isFile() ? [target.real] : [];
    if (lost?.length === 0) continue;
    // Checkpoints hold the files of the workspace's roots that git does not ignore.
    const root = policy.paths.roots.find((each) => isInside(each, target.real));
    if (root && !recorded.has(root)) {
      const isRecorded = await tools.canCheckpoint(root, signal);
      recorded.set(root, new Set(isRecorded ? await listed({ named: root, real: root, reach: 'unignored' }) : []));
    }
    const isHeld = root && lost?.every((file) => recorded.get(root)!.has(file) && isScanned(root, file));
    if (!isHeld || (removesFolder && statOf(path.join(target.real, '.git')))) beyondUndo.add(target.real);
  }
  return {
    beneath: (tree) => listings.get(keyOf(tree))?.filter((file) => reaches(tree, file)),
    shownBy: (showing) => shown.get(showing),
    beyondUndo: (file) => beyondUndo.has(file),
  };
}

function reaches({ real, endings, skipped }: TreeRead, file: string): boolean {
  const isSkipped = (name: string): boolean => file.includes(`${path.sep}${name}${path.sep}`, real.length);
  return (endings?.some((ending) => file.endsWith(ending)) ?? true) && !skipped?.some(isSkipped);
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
  const options = { namesOnly: true, signal: timeLimit(TIMEOUT_MS, signal) };
  const { lines, cutShort } = await search.run(['--files', ...flags], folder, options);
  return cutShort ? undefined : lines.map((line) => line.path);
}
