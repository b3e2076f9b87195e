import fs from 'node:fs';
import type { ResolvedPath } from '../workspace/paths';

/** The change set knows files by their real path, so it would move or delete the link's target, not the link. */
export function refuseLink({ named, real }: ResolvedPath, command: string): void {
  if (named !== real && fs.lstatSync(named, { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new Error(`${named} is a symbolic link. Use ${command} in Bash.`);
  }
}

/** Resolving drops the slash, so a file would get the name that was meant for its folder. */
export function refuseFolderName(given: string): void {
  if (given.endsWith('/')) throw new Error(`${given} names a folder. Give the whole path of the file.`);
}
