import fs from 'node:fs';
import path from 'node:path';
import { realPath, type ResolvedPath } from '../../workspace/paths';

const MAX_PATH_LENGTH = 1024;

/** Resolves a path as the kernel does: `link/..` is the parent of the link's target, and `~` is a plain name. */
export function locate(given: string, directory: string): ResolvedPath {
  let named = path.resolve(directory, given);
  if (given.includes('..')) {
    named = path.isAbsolute(given) ? path.parse(named).root : directory;
    for (const segment of given.split('/')) {
      named = segment === '..' ? path.dirname(realPath(named)) : path.resolve(named, segment);
    }
  }
  return { named, real: realPath(named) };
}

/** Whether a path goes into a folder and back out, so that where it leads depends on what that folder is. */
export function doublesBack(given: string): boolean {
  const segments = given.split('/');
  const firstName = segments.findIndex((segment) => !/^\.{0,2}$/.test(segment));
  return firstName >= 0 && segments.includes('..', firstName);
}

/** Two leading slashes name another machine on Windows, where even looking the path up would reach out to it. */
export function canLocate(given: string): boolean {
  return given.length <= MAX_PATH_LENGTH && !/^[/\\]{2}/.test(given);
}

/** A word of a command can be anything, so a name that is too long or out of reach is simply not there. */
export function kindOf(file: string): 'folder' | 'file' | undefined {
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return stats && (stats.isDirectory() ? 'folder' : 'file');
  } catch {
    return undefined;
  }
}

/** Devices, and the files through which a process shows its environment, memory and descriptors. */
export function isSpecial({ named, real }: ResolvedPath): boolean {
  return [named, real].some((file) => /^\/(dev(?!\/shm\/)|proc|sys)(\/|$)/.test(file));
}
