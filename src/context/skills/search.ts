import path from 'node:path';
import { namesIn, statOf } from '../../workspace/disk';
import { repositoryOf } from '../../workspace/git';
import { isInside, realPath } from '../../workspace/paths';
import type { Plugin } from '../plugins';
import type { SkillPlace } from './skills';

export interface SkillRoots {
  /** The `.claude` folders of the administrator and the user. */
  own: string[];
  projectFolders: string[];
  plugins: Plugin[];
}

type Origin = Pick<SkillPlace, 'plugin' | 'repository'>;

const MAX_COMMAND_DEPTH = 5;

/** Every skill and command, the one that wins a clash of names first. It reads no file. */
export function findSkills({ own, projectFolders, plugins }: SkillRoots): SkillPlace[] {
  const folders: [string, Origin][] = own.map((folder) => [folder, {}]);
  for (const start of projectFolders) {
    const repository = repositoryOf(start) ?? start;
    for (let folder = start; ; folder = path.dirname(folder)) {
      folders.push([path.join(folder, '.claude'), { repository }]);
      if (folder === repository) break;
    }
  }
  const places = [
    ...folders.flatMap(([folder, origin]) => skillsIn(path.join(folder, 'skills'), origin)),
    ...folders.flatMap(([folder, origin]) => commandsIn(path.join(folder, 'commands'), [], origin)),
    ...plugins.flatMap((plugin) => [
      ...plugin.skills.flatMap((folder) => skillsIn(folder, { plugin })),
      ...plugin.commands.flatMap((place) => commandsIn(place, [], { plugin })),
    ]),
  ];
  const seen = new Set<string>();
  return places.filter(({ file }) => !seen.has(realPath(file)) && seen.add(realPath(file)));
}

/** Neither a dependency's skills count, nor a worktree's copies. */
export function skillFoldersAbove(file: string, roots: string[]): string[] {
  const root = roots.find((each) => isInside(each, file));
  const names = root ? path.relative(root, file).split(path.sep).slice(0, -1) : [];
  if (!root || names.includes('node_modules') || names.includes('.claude')) return [];
  const folders = names.map((_, index) => path.join(root, ...names.slice(0, index + 1)));
  return folders.filter((folder) => statOf(path.join(folder, '.claude', 'skills')));
}

export function skillFileIn(folder: string): string | undefined {
  return visibleNamesIn(folder).find((file) => file.toLowerCase() === 'skill.md');
}

function skillsIn(folder: string, origin: Origin): SkillPlace[] {
  // A plugin's manifest may name the folder of one skill.
  const candidates = [
    ...(origin.plugin ? [folder] : []),
    ...visibleNamesIn(folder).map((name) => path.join(folder, name)),
  ];
  return candidates.flatMap((each) => {
    const name = skillFileIn(each);
    return name ? { ...origin, file: path.join(each, name), name: path.basename(each), isCommand: false } : [];
  });
}

function commandsIn(place: string, names: string[], origin: Origin): SkillPlace[] {
  if (/\.md$/i.test(place) && !statOf(place)?.isDirectory()) {
    const name = (names.join(':') || path.basename(place)).slice(0, -'.md'.length);
    return [{ ...origin, file: place, name, isCommand: true }];
  }
  if (names.length >= MAX_COMMAND_DEPTH) return [];
  return visibleNamesIn(place).flatMap((name) => commandsIn(path.join(place, name), [...names, name], origin));
}

export function visibleNamesIn(folder: string): string[] {
  return namesIn(folder)
    .filter((name) => !name.startsWith('.') && name !== 'node_modules')
    .sort();
}
