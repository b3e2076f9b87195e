import fs from 'node:fs/promises';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import type { ContextItem } from '../store/entries';
import { repositoryOf } from '../workspace/git';
import { withSlashes } from '../workspace/paths';
import type { ContextRequest, Guard } from './source';
import type { ContextPlaces } from './sources';
import { reminder } from './tags';
import { readText } from './text-file';

const TREE_CHARACTERS = 1000;
const LEAST_CHARACTERS_PER_ROOT = 400;
const MAX_FOLDERS_READ = 16;
/** A fuller folder is named but not opened. */
const MAX_ENTRIES = 60;
/** Of a fuller root, only the subfolders count. */
const MAX_ROOT_ENTRIES = 300;
const NOT_OPENED = /(^|\/)(\.[^/]*|node_modules|__pycache__|venv)\/$/;

/** By folder (`''`, `src/`), its entries. A folder's name ends with a slash. */
type Tree = [folder: string, names: string[]][];

/** The top of each root, level by level until about 1 kB is full. After that, what changed in the same folders. */
export async function treeItems(places: ContextPlaces, { sent }: ContextRequest): Promise<ContextItem[]> {
  const { roots } = places.paths;
  const characters = Math.max(TREE_CHARACTERS / roots.length, LEAST_CHARACTERS_PER_ROOT);
  const guard = await places.guard();
  const items = roots.map(async (root): Promise<ContextItem> => {
    const key = `tree:${root}`;
    const lister = new Lister(root, guard);
    const earlier = sent.get(key);
    const where = roots.length > 1 ? ` in ${root}` : '';
    const { tree, text } = await (earlier ? changesTo(JSON.parse(earlier) as Tree, lister) : topOf(lister, characters));
    return {
      key,
      basis: JSON.stringify(tree),
      layer: 4,
      label: `File tree${where}`,
      why: earlier ? 'Files came or went' : 'The top of the project',
      text: reminder(`${earlier ? 'Changes to the files' : 'Top folders and files'}${where}:\n${text(characters)}`),
    };
  });
  return Promise.all(items);
}

interface Described {
  tree: Tree;
  text: (characters: number) => string;
}

async function topOf(lister: Lister, characters: number): Promise<Described> {
  const tree: Tree = [];
  const rows: string[] = [];
  let left = characters;
  let reads = MAX_FOLDERS_READ;
  for (let level = ['']; level.length > 0 && left > 20;) {
    reads -= level.length;
    const listed = await Promise.all(level.map(async (folder) => [folder, await lister.list(folder)] as const));
    const deeper: string[] = [];
    for (const [folder, names] of listed) {
      const row = folder ? `${folder}: ${names?.join(', ')}` : fitting(names ?? [], characters * 0.7) || '(empty)';
      if (!names || (folder && (names.length === 0 || row.length > Math.min(left, characters / 3)))) continue;
      left -= row.length + 1;
      rows.push(row);
      tree.push([folder, names]);
      deeper.push(...names.map((name) => folder + name).filter((name) => name.endsWith('/') && !NOT_OPENED.test(name)));
    }
    level = deeper.slice(0, reads);
  }
  return { tree, text: () => rows.join('\n') };
}

async function changesTo(earlier: Tree, lister: Lister): Promise<Described> {
  const changes: string[] = [];
  const lists = await Promise.all(earlier.map(([folder]) => lister.list(folder)));
  const tree = earlier.map(([folder, before], index): Tree[number] => {
    const now = lists[index] ?? before;
    changes.push(...now.filter((name) => !before.includes(name)).map((name) => `+${folder}${name}`));
    changes.push(...before.filter((name) => !now.includes(name)).map((name) => `-${folder}${name}`));
    return [folder, now];
  });
  return { tree, text: (characters) => fitting(changes, characters) };
}

function fitting(names: string[], characters: number): string {
  let length = 0;
  const shown = names.filter((name) => (length += name.length + 2) <= characters);
  return [...shown, ...(shown.length < names.length ? [`${names.length - shown.length} more`] : [])].join(', ');
}

/** Reads single folders, so the size of the repository does not matter. */
class Lister {
  private readonly top: string;
  private readonly ignores = new Map<string, Promise<Ignore | undefined>>();

  constructor(
    private readonly root: string,
    private readonly guard: Guard,
  ) {
    this.top = repositoryOf(root) ?? root;
  }

  /** Folders first, without what git ignores or the policy guards. Absent if there are too many. */
  async list(relative: string): Promise<string[] | undefined> {
    const folder = path.resolve(this.root, relative);
    const all = await fs.readdir(folder, { withFileTypes: true }).catch(() => []);
    if (all.length > MAX_ENTRIES && relative) return undefined;
    const entries =
      all.length > MAX_ROOT_ENTRIES ? all.filter((entry) => entry.isDirectory()).slice(0, MAX_ROOT_ENTRIES) : all;
    const isIgnored = await this.ignoredIn(folder);
    const names = entries
      .filter(({ name }) => name !== '.git' && this.isShown(path.join(folder, name)))
      .map((entry) => entry.name + (entry.isDirectory() ? '/' : ''))
      .filter((name) => !isIgnored(name))
      .sort((a, b) => Number(b.endsWith('/')) - Number(a.endsWith('/')) || (a < b ? -1 : 1));
    return entries === all ? names : [...names, '(hundreds of files)'];
  }

  private isShown(file: string): boolean {
    return this.guard.mayReveal({ named: file, real: file });
  }

  /** The nearest `.gitignore` that speaks of a name decides. */
  private async ignoredIn(folder: string): Promise<(name: string) => boolean> {
    const levels: { prefix: string; rules: Ignore }[] = [];
    for (let each = folder; ; each = path.dirname(each)) {
      if (!this.ignores.has(each)) this.ignores.set(each, ignoreFileIn(each));
      const rules = await this.ignores.get(each);
      if (rules) levels.push({ rules, prefix: each === folder ? '' : `${withSlashes(path.relative(each, folder))}/` });
      if (each === this.top) break;
    }
    return (name) =>
      levels.map(({ rules, prefix }) => rules.test(prefix + name)).find((said) => said.ignored || said.unignored)
        ?.ignored ?? false;
  }
}

async function ignoreFileIn(folder: string): Promise<Ignore | undefined> {
  const text = await readText(path.join(folder, '.gitignore')).catch(() => undefined);
  return text ? ignore({ allowRelativePaths: true }).add(text) : undefined;
}
