import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { stampOf, statOf } from './disk';
import { programOnPath } from './programs';

export async function runGit(folder: string, args: string[], env: NodeJS.ProcessEnv, input?: string): Promise<string> {
  // A repository's own configuration can name a program as its file-system monitor.
  const safeArgs = ['--no-optional-locks', '-c', 'core.fsmonitor=false', ...args];
  const options = { cwd: folder, env, timeout: 5000, maxBuffer: 2 ** 26, windowsHide: true };
  const running = promisify(execFile)(programOnPath('git', env), safeArgs, options);
  if (input !== undefined) running.child.stdin?.on('error', () => {}).end(input);
  return (await running).stdout;
}

/** Asks git something. Gives `undefined` when it says no, or when there is no git or no repository. */
export function askGit(folder: string, args: string[], env: NodeJS.ProcessEnv): Promise<string | undefined> {
  return runGit(folder, args, env).catch(() => undefined);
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
    return /^ref: refs\/heads\/(.+)/.exec(fs.readFileSync(path.join(gitFolderOf(top), 'HEAD'), 'utf8'))?.[1];
  } catch {
    return undefined;
  }
}

/** Differs after a commit, a checkout, a reset, a fetch or any staging, and is read without starting git. */
export function repositoryStamp(top: string): string {
  try {
    const own = gitFolderOf(top);
    return ['HEAD', 'index', 'logs/HEAD', 'FETCH_HEAD'].map((name) => stampOf(path.join(own, name))).join();
  } catch {
    return ''; // Git cannot read it either.
  }
}

/** Has the repository that holds `folder`, if there is one, ignore a pattern on this machine alone. */
export function excludeFromGit(folder: string, pattern: string): void {
  const top = repositoryOf(folder);
  if (!top) return;
  const own = gitFolderOf(top);
  const textOf = (file: string): string => (statOf(file) ? fs.readFileSync(file, 'utf8') : '');
  const list = path.resolve(own, textOf(path.join(own, 'commondir')).trim(), 'info', 'exclude');
  if (!statOf(path.join(own, 'HEAD')) || textOf(list).split(/\r?\n/).includes(pattern)) return;
  fs.mkdirSync(path.dirname(list), { recursive: true });
  fs.appendFileSync(list, `\n${pattern}\n`);
}

/** In a submodule or a linked worktree, `.git` is a file that names the folder. */
function gitFolderOf(top: string): string {
  const marker = path.join(top, '.git');
  if (!statOf(marker)?.isFile()) return marker;
  return path.resolve(top, fs.readFileSync(marker, 'utf8').replace('gitdir:', '').trim());
}
