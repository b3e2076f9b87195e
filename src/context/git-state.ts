import fs from 'node:fs';
import path from 'node:path';
import { shortened } from '../protocol/wording';
import type { ContextItem } from '../store/entries';
import { askGit, repositoryOf } from '../workspace/git';
import type { ContextPlaces } from './sources';
import { reminder } from './tags';

const STATUS_ROWS = 20;
const RECENT_FILES = 6;
/** How many changed and committed files are looked at to find the recent ones. */
const RECENT_CANDIDATES = 40;
const STATUS = ['status', '--porcelain', '--branch', '--no-renames', '--ignore-submodules=dirty', '-z', '--', '.'];
const LOG = [
  'log',
  '-5',
  '--format=%x01%h %s',
  '--name-only',
  '--no-renames',
  '--no-show-signature',
  '--no-color',
  '-z',
];

/** A repository's configuration can make git run programs, so in Restricted Mode git is not asked. */
export async function gitItems(places: ContextPlaces): Promise<ContextItem[]> {
  const roots = places.trusted() && places.paths.roots.length > 0 ? places.paths.searchRoots : [];
  return (await Promise.all(roots.map((root) => itemsOfRoot(root, places)))).flat();
}

async function itemsOfRoot(root: string, { paths, env, guard }: ContextPlaces): Promise<ContextItem[]> {
  const top = repositoryOf(root);
  if (!top) return [];
  const [status, log, { mayReveal }] = await Promise.all([askGit(root, STATUS, env), askGit(root, LOG, env), guard()]);
  if (status === undefined) return [];
  const where = paths.roots.length > 1 ? ` in ${root}` : '';
  const item = (label: string, why: string, body: string): ContextItem => ({
    key: `${label}:${root}`,
    layer: 4,
    label: label + where,
    why,
    text: reminder(`${label}${where}:\n${body}`),
  });
  const inRepository = (name: string): string => path.join(top, name);
  const isShown = (file: string): boolean => mayReveal({ named: file, real: file });

  const [branch = '', ...rows] = status.split('\0').slice(0, -1);
  const changes = rows
    .slice(0, STATUS_ROWS)
    .map((row) => ({ mark: row.slice(0, 3), file: inRepository(row.slice(3)) }))
    .filter(({ file }) => isShown(file));
  const lines = changes.map(({ mark, file }) => mark + paths.label(file));
  if (rows.length > lines.length) lines.push(`and ${rows.length - lines.length} more`);
  const commits = (log ?? '')
    .split('\x01')
    .slice(1)
    .map((commit) => commit.split(/\0\n?/, RECENT_CANDIDATES));
  const committed = commits.flatMap((commit) => commit.slice(1).filter(Boolean)).slice(0, RECENT_CANDIDATES);
  const candidates = [...changes.map(({ file }) => file), ...committed.map(inRepository)];
  const recent = newest(candidates.filter((file) => paths.inWorkspace(file))).filter(isShown);

  const state = `Branch ${branch.slice(3)}\n${lines.join('\n') || 'No changes'}`;
  const subjects = commits.map(([subject = '']) => shortened(subject, 100)).join('\n');
  const names = recent.map((file) => paths.label(file)).sort();
  return [
    item('Git status', 'The branch and its uncommitted changes', state),
    ...(subjects ? [item('Recent commits', 'The last five', subjects)] : []),
    ...(names.length > 0 ? [item('Recent files', 'Those saved last, of what git shows', names.join(', '))] : []),
  ];
}

function newest(files: string[]): string[] {
  return [...new Set(files)]
    .flatMap((file) => {
      const stats = fs.existsSync(file) && fs.lstatSync(file);
      return stats && stats.isFile() ? { file, savedAt: stats.mtimeMs } : [];
    })
    .sort((a, b) => b.savedAt - a.savedAt)
    .slice(0, RECENT_FILES)
    .map(({ file }) => file);
}
