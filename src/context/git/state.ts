import fs from 'node:fs';
import path from 'node:path';
import { shortened } from '../../protocol/wording';
import type { ContextItem } from '../../store/entries';
import type { Paths } from '../../workspace/paths';
import type { ContextRequest, Guard } from '../source';
import type { ContextPlaces } from '../sources';
import { reminder } from '../tags';
import type { GitAnswer } from './answers';

const STATUS_ROWS = 20;
const RECENT_FILES = 6;
/** How many changed and committed files are looked at to find the recent ones. */
const RECENT_CANDIDATES = 40;

export async function gitItems(places: ContextPlaces, { actedAt }: ContextRequest): Promise<ContextItem[]> {
  const [answers, guard] = await Promise.all([places.git.take(actedAt), places.guard()]);
  return answers.flatMap((answer) => itemsOfRoot(answer, places.paths, guard));
}

function itemsOfRoot({ root, top, status, log }: GitAnswer, paths: Paths, { mayReveal }: Guard): ContextItem[] {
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
