import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { statOf } from './disk';
import { isInside, realPath, worktreeFolder } from './paths';
import { programOnPath } from './programs';

/** A file that differs from when the worktree was made. `null` is no file. */
export interface WorktreeChange {
  /** From the top of the checkout. */
  file: string;
  /** It starts git, so it waits until the file's turn. */
  read: () => Promise<{ before: Buffer | null; after: Buffer | null }>;
  executable: boolean;
  /** A link, a submodule, a change of mode or a huge file, which an edit cannot carry. */
  special: boolean;
}

const MAX_FILE_BYTES = 2 ** 25;
const PLAIN_MODES = ['000000', '100644', '100755'];

/**
 * One git worktree of the project. It starts as a copy of the checkout, uncommitted changes included, and a ref keeps
 * that state, so that its own changes can be told apart whatever is committed there.
 */
export class Worktree {
  readonly folder: string;
  readonly branch: string;
  private readonly startRef: string;

  constructor(
    private readonly project: string,
    readonly name: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    this.folder = worktreeFolder(project, name);
    this.branch = `worktree-${name}`;
    this.startRef = `refs/redline/worktrees/${name}`;
  }

  /** Makes it, unless it is there. */
  async ensure(): Promise<void> {
    const { project, folder } = this;
    if (!statOf(path.join(project, '.git')))
      throw new Error('A worktree needs the top of a git repository to be open.');
    if (realPath(folder) !== folder) throw new Error(`${folder} lies behind a link, so no worktree is made there.`);
    if (statOf(path.join(folder, '.git'))) return this.adopt();
    await this.git(project, ['rev-parse', '--verify', 'HEAD']).catch(() => {
      throw new Error('A worktree needs a repository with at least one commit.');
    });
    await fs.mkdir(path.dirname(folder), { recursive: true });
    await fs.writeFile(path.join(folder, '..', '.gitignore'), '/*\n', { flag: 'wx' }).catch(() => {});
    const tree = await this.snapshot(project);
    await this.git(project, ['worktree', 'add', '--quiet', '--no-checkout', '-b', this.branch, folder, 'HEAD']);
    await this.git(folder, ['read-tree', '--reset', '-u', tree]);
    await this.git(folder, ['reset', '--quiet']);
    await this.git(project, ['update-ref', this.startRef, tree]);
  }

  async changes(): Promise<WorktreeChange[]> {
    const args = ['diff-tree', '-r', '-z', '--no-renames', this.startRef, await this.snapshot(this.folder)];
    const listing = (await this.git(this.folder, args)).toString();
    const changes: WorktreeChange[] = [];
    for (const [, was = '', is = '', blob = '', file = ''] of listing.matchAll(
      /:(\d+) (\d+) (\w+) \w+ \w\0([^\0]+)\0/g,
    )) {
      const [created, deleted] = [was, is].map((mode) => mode === '000000');
      const place = path.join(this.folder, file);
      const special =
        ![was, is].every((mode) => PLAIN_MODES.includes(mode)) ||
        (!created && !deleted && was !== is) ||
        (statOf(place)?.size ?? 0) > MAX_FILE_BYTES;
      const original = ['cat-file', '--filters', `--path=${file}`, blob];
      const read: WorktreeChange['read'] = async () => ({
        before: special || created ? null : await this.git(this.folder, original),
        after: special || deleted ? null : await fs.readFile(place),
      });
      changes.push({ file, read, executable: is === '100755', special });
    }
    return changes;
  }

  /** What `changes` does not show, and removal would destroy. */
  async otherWork(): Promise<string | undefined> {
    const elsewhere = ['--not', `--exclude=${this.branch}`, '--branches', '--remotes', '--tags'];
    const commits = await this.git(this.folder, [
      'rev-list',
      '-1',
      '--ignore-missing',
      'HEAD',
      this.branch,
      ...elsewhere,
      await this.head(),
    ]);
    if (commits.length > 0) return 'commits that are on no other branch';
    const ignored = ['ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '--no-empty-directory'];
    return (await this.git(this.folder, ignored)).length > 0 ? 'files that git ignores' : undefined;
  }

  async remove(): Promise<void> {
    if (!isInside(this.project, realPath(this.folder))) throw new Error(`${this.folder} lies outside the project.`);
    await this.git(this.project, ['worktree', 'remove', '--force', this.folder]);
    await this.git(this.project, ['update-ref', '-d', this.startRef]);
    await this.git(this.project, ['update-ref', '-d', `refs/heads/${this.branch}`]);
  }

  /** One that was made by other means counts from where it left the project's branch. */
  private async adopt(): Promise<void> {
    if ((await this.git(this.project, ['for-each-ref', this.startRef])).length > 0) return;
    const fork = await this.git(this.folder, ['merge-base', 'HEAD', await this.head()]);
    await this.git(this.project, ['update-ref', this.startRef, fork.toString().trim()]);
  }

  private async head(): Promise<string> {
    return (await this.git(this.project, ['rev-parse', 'HEAD'])).toString().trim();
  }

  /** The files of a checkout as a git tree, made through a copy of its index, which stays as it is. */
  private async snapshot(checkout: string): Promise<string> {
    const own = path.resolve(
      checkout,
      (await this.git(checkout, ['rev-parse', '--git-path', 'index'])).toString().trim(),
    );
    const env = { GIT_INDEX_FILE: `${own}.${randomUUID()}` };
    try {
      // git doubts the files that are as new as the index, so the copy must be no newer.
      if (statOf(own)) await fs.cp(own, env.GIT_INDEX_FILE, { preserveTimestamps: true });
      await this.git(checkout, ['add', '--all'], env);
      return (await this.git(checkout, ['write-tree'], env)).toString().trim();
    } finally {
      await fs.rm(env.GIT_INDEX_FILE, { force: true });
    }
  }

  private async git(cwd: string, args: string[], more: NodeJS.ProcessEnv = {}): Promise<Buffer> {
    const quiet = ['-c', 'core.fsmonitor=false', '-c', `core.hooksPath=${os.devNull}`];
    const options = { cwd, env: { ...this.env, ...more }, maxBuffer: 2 ** 28, windowsHide: true };
    try {
      return (
        await promisify(execFile)(programOnPath('git', this.env), [...quiet, ...args], {
          ...options,
          encoding: 'buffer',
        })
      ).stdout;
    } catch (error) {
      const { stderr, message } = error as Error & { stderr?: Buffer };
      throw new Error(`git ${args[0]} failed: ${stderr?.toString().trim() || message}`, { cause: error });
    }
  }
}
