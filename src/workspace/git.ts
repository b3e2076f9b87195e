import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { statOf } from './disk';

/** Asks git something. Gives `undefined` when it says no, or when there is no git or no repository. */
export async function askGit(folder: string, args: string[], env: NodeJS.ProcessEnv): Promise<string | undefined> {
  try {
    // A repository's own configuration can name a program as its file-system monitor.
    const safeArgs = ['--no-optional-locks', '-c', 'core.fsmonitor=false', ...args];
    const options = { cwd: folder, env, timeout: 5000, maxBuffer: 2 ** 26, windowsHide: true };
    return (await promisify(execFile)('git', safeArgs, options)).stdout;
  } catch {
    return undefined;
  }
}

export async function isGitIgnored(file: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  return (await askGit(path.dirname(file), ['check-ignore', '--quiet', '--', file], env)) !== undefined;
}

/** The top folder of the repository that holds `folder`. */
export function repositoryOf(folder: string): string | undefined {
  if (statOf(path.join(folder, '.git'))) return folder;
  return path.dirname(folder) === folder ? undefined : repositoryOf(path.dirname(folder));
}

/** The same or, from a linked worktree, the top of the checkout that it belongs to. */
export function mainCheckoutOf(folder: string): string | undefined {
  const top = repositoryOf(folder);
  if (!top) return undefined;
  const marker = path.join(top, '.git');
  const pointer = statOf(marker)?.isFile() ? fs.readFileSync(marker, 'utf8') : '';
  return path.resolve(top, /^gitdir: (.*)\/\.git\/worktrees\//.exec(pointer)?.[1] ?? '.');
}

/** The checked-out branch, read without starting git, since it is asked for with every edit. */
export function currentBranch(folder: string): string | undefined {
  try {
    const top = repositoryOf(folder);
    if (!top) return undefined;
    const marker = path.join(top, '.git');
    const linked = statOf(marker)?.isFile() ? fs.readFileSync(marker, 'utf8').replace('gitdir:', '').trim() : '.git';
    return /^ref: refs\/heads\/(.+)/.exec(fs.readFileSync(path.resolve(top, linked, 'HEAD'), 'utf8'))?.[1];
  } catch {
    return undefined;
  }
}
