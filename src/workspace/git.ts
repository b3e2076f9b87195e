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

/** The checked-out branch, read without starting git, since it is asked for with every edit. */
export function currentBranch(folder: string): string | undefined {
  const marker = path.join(folder, '.git');
  const stats = statOf(marker);
  if (!stats) return path.dirname(folder) === folder ? undefined : currentBranch(path.dirname(folder));
  try {
    const linked = stats.isFile() ? fs.readFileSync(marker, 'utf8').replace('gitdir:', '').trim() : '.git';
    return /^ref: refs\/heads\/(.+)/.exec(fs.readFileSync(path.resolve(folder, linked, 'HEAD'), 'utf8'))?.[1];
  } catch {
    return undefined;
  }
}
