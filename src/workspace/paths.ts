import fs from 'node:fs';
import path from 'node:path';

/** A path as it was named, and where it leads. They differ when a link is on the way. */
export interface ResolvedPath {
  named: string;
  real: string;
}

const MAX_LINK_HOPS = 40;

export function isUntitled(file: string): boolean {
  return file.startsWith('untitled:');
}

/** The one identity of a file, whether or not it exists yet: links followed, and the case that the disk uses. */
export function realPath(file: string, hops = 0): string {
  if (isUntitled(file)) return file;
  try {
    return fs.realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    if (parent === file) return file;
    const joined = path.join(realPath(parent, hops), path.basename(file));
    // Writing through a dangling link creates its target, so the target is what must be judged.
    const target = hops < MAX_LINK_HOPS ? linkTarget(joined) : undefined;
    return target === undefined ? joined : realPath(path.resolve(path.dirname(joined), target), hops + 1);
  }
}

function linkTarget(file: string): string | undefined {
  try {
    return fs.readlinkSync(file);
  } catch {
    return undefined;
  }
}

/** An accent can be written in two ways that look the same, and most disks tell them apart. */
function spelledAsOnDisk(file: string): string {
  const parent = path.dirname(file);
  if (parent === file || file.normalize('NFC') === file.normalize('NFD') || fs.existsSync(file)) return file;
  const [folder, name] = [spelledAsOnDisk(parent), path.basename(file)];
  try {
    const names = fs.readdirSync(folder);
    const twin = names.includes(name) ? name : names.find((other) => other.normalize() === name.normalize());
    return path.join(folder, twin ?? name);
  } catch {
    return file;
  }
}

export function isInside(folder: string, file: string): boolean {
  if (isUntitled(file)) return false;
  const relative = path.relative(folder, file);
  return relative !== '..' && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

export function withSlashes(file: string): string {
  return file.split(path.sep).join('/');
}

/** Without a name, the folder that holds them all. */
export function worktreeFolder(project: string, name = ''): string {
  return path.join(project, '.claude', 'worktrees', name);
}

/** For a file in one of the project's worktrees, the file that it is a copy of. Any other stands for itself. */
export function originalOf(project: string, file: string): string {
  const all = worktreeFolder(project);
  return isInside(all, file) ? path.join(project, ...path.relative(all, file).split(path.sep).slice(1)) : file;
}

/** The folders that the user works in, and how paths are named against them. */
export class Paths {
  roots: string[] = [];
  readonly home: string;
  /** Where relative paths start: the first root or, with no folder open, the home folder. */
  readonly folder: string;

  constructor(roots: string[], home: string) {
    this.setRoots(roots);
    this.home = realPath(home);
    this.folder = this.roots[0] ?? this.home;
  }

  /** For folders added or removed while Redline runs. `folder` stays, since conversations name files against it. */
  setRoots(roots: string[]): void {
    this.roots = roots.map((root) => realPath(root));
  }

  /** Where a search looks when it is given no path. */
  get searchRoots(): string[] {
    if (this.roots.length === 0) throw new Error('No folder is open, so give a path.');
    return this.roots.filter((root) => !this.roots.some((other) => other !== root && isInside(other, root)));
  }

  resolve(given: string, from = this.folder): ResolvedPath {
    if (isUntitled(given)) return { named: given, real: given };
    if (given.includes('\0')) throw new Error('A path cannot hold a NUL character.');
    const named = /^~($|[\\/])/.test(given) ? path.join(this.home, given.slice(1)) : path.resolve(from, given);
    return { named, real: realPath(named) };
  }

  /** For a name that a person or the model wrote, which means the file that reads the same. */
  resolveAsRead(given: string, from = this.folder): ResolvedPath {
    const exact = this.resolve(given, from);
    const named = spelledAsOnDisk(exact.named);
    return named === exact.named ? exact : this.resolve(named);
  }

  inWorkspace(file: string): boolean {
    return isUntitled(file) || this.roots.some((root) => isInside(root, file));
  }

  /** The shortest name that `resolve` turns back into this file. */
  label(file: string): string {
    if (this.roots.length === 0 || !isInside(this.folder, file)) return file;
    const relative = withSlashes(path.relative(this.folder, file)) || '.';
    return /^(~($|\/)|untitled:)/.test(relative) ? `./${relative}` : relative;
  }
}
