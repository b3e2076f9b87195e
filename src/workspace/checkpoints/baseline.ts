import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Version } from '../../store/checkpoints';
import { mapWithPauses } from '../../store/breathe';
import { statOf } from '../disk';
import { hashOf } from '../hash';
import { isInside, withSlashes } from '../paths';
import { entryAt, isStorable, UNSCANNED_FOLDERS } from './on-disk';
import type { ShadowGit } from './shadow-git';
import { versionOf } from './versions';

/** A path that may differ from the baseline. */
export interface Drift {
  path: string;
  base: Version;
  /** Known to be missing, even if a link to a folder makes it seem to be there. */
  gone?: boolean;
}

export class TooLargeError extends Error {}

const MAX_FILES = 300_000;
const MAX_BYTES = 2 ** 30;
/** Up to this much drift is read again by every scan, which is quicker than rewriting the index. */
const TOLERATED = { files: 200, bytes: 4 * 2 ** 20 };
const MAX_PRIVATE_FILES = 100;
/** Git's time to write a pack this way grows with the square of its files. */
const FILES_PER_PACK = 10_000;
const LEFTOVER_AGE_MS = 24 * 3_600_000;

const HOLD = '.held';

/** The folder's shared index. */
export function indexOf(git: ShadowGit, root: string): string {
  return path.join(git.folder, 'indexes', hashOf(root));
}

/** In any window. A scan needs bytes that no log names yet. */
export function scansUnderWay(git: ShadowGit): boolean {
  const folder = git.subfolder('indexes');
  return fs.readdirSync(folder).some((name) => name.endsWith(HOLD) && !isLeftOver(path.join(folder, name)));
}

function isLeftOver(file: string): boolean {
  return Date.now() - (statOf(file)?.ctimeMs ?? 0) > LEFTOVER_AGE_MS;
}

/**
 * One folder's files at some earlier time, as a git index. Each user holds a hard link to the folder's shared index.
 * Git replaces an index and never alters one, so windows need no lock and cannot disturb each other.
 */
export class Baseline {
  private readonly shared: string;
  private readonly index: string;

  constructor(
    private readonly git: ShadowGit,
    private readonly root: string,
    private readonly signal: AbortSignal,
  ) {
    this.shared = indexOf(git, root);
    this.index = this.scratchName();
    fs.writeFileSync(this.index + HOLD, '');
    if (statOf(this.shared)) fs.linkSync(this.shared, this.index);
  }

  release(): void {
    for (const file of [this.index, this.index + HOLD]) fs.rmSync(file, { force: true });
  }

  async drift(): Promise<Drift[]> {
    const [known, added] = await Promise.all([this.changedFiles(), this.newFiles(this.root, this.index)]);
    return [...known, ...added.map((file) => ({ path: file, base: null }))];
  }

  /** Takes the drift in if it is more than a scan should read, and says whether it did. */
  async catchUp(drift: Drift[]): Promise<boolean> {
    if (drift.length > MAX_FILES) throw new TooLargeError('it holds more than 300,000 files');
    const seen = await mapWithPauses(drift, ({ path, base, gone }) => {
      const stats = gone ? undefined : entryAt(path);
      const isPrivate = stats !== undefined && (stats.mode & 0o044) === 0;
      return { path, base, size: stats?.size ?? 0, isPrivate, storable: stats && isStorable(path, stats) };
    });
    // An index forgets permissions, and a private key must not come back readable to all.
    const privateStayOut = seen.filter((file) => file.isPrivate).length <= MAX_PRIVATE_FILES;
    const joins = (file: (typeof seen)[number]): boolean => !!file.storable && !(privateStayOut && file.isPrivate);
    const joining = seen.filter(joins);
    const leaving = seen.filter((file) => file.base !== null && !joins(file));
    const bytes = joining.reduce((sum, file) => sum + file.size, 0);
    if (joining.length + leaving.length <= TOLERATED.files && bytes <= TOLERATED.bytes) return false;
    if (bytes > MAX_BYTES) throw new TooLargeError('it holds more than 1 GB');

    await this.update(['--force-remove'], leaving);
    await this.update(['--add', '--remove', '--replace'], joining);
    const copy = this.scratchName();
    fs.linkSync(this.index, copy);
    fs.renameSync(copy, this.shared);
    this.sweep();
    return true;
  }

  private async changedFiles(): Promise<Drift[]> {
    if (!statOf(this.index)) return [];
    const output = await this.ask(['diff-files', '--raw', '-z'], this.root, this.index);
    return mapWithPauses(output.matchAll(/:(\d+) \d+ (\w+) \w+ (\w)\0([^\0]+)\0/g), ([, mode, id, status, name]) => ({
      path: path.join(this.root, name!),
      base: versionOf(Number.parseInt(mode!, 8), id!),
      gone: status === 'D',
    }));
  }

  private async newFiles(folder: string, index: string): Promise<string[]> {
    const home = path.dirname(this.git.folder);
    const own = isInside(folder, home)
      ? [`/${withSlashes(path.relative(folder, home)).replace(/[*?[\\]/g, '\\$&')}/`]
      : [];
    const excludes = [...UNSCANNED_FOLDERS.map((name) => `**/${name}/`), ...own].map(
      (pattern) => `--exclude=${pattern}`,
    );
    const output = await this.ask(['ls-files', '--others', '--exclude-standard', '-z', ...excludes], folder, index);
    const names = output.split('\0').slice(0, -1);
    const plain = names.filter((name) => !name.endsWith('/'));
    let files = await mapWithPauses(plain, (name) => path.join(folder, name));
    // Git stops at a nested repository until the index holds some of its files.
    for (const nested of names.filter((name) => name.endsWith('/'))) {
      files = files.concat(await this.newFiles(path.resolve(folder, nested), this.scratchName()));
    }
    return files;
  }

  private async update(flags: string[], files: { path: string }[]): Promise<void> {
    for (let start = 0; start < files.length; start += FILES_PER_PACK) {
      const batch = files.slice(start, start + FILES_PER_PACK);
      const names = batch.map((file) => `${withSlashes(file.path.slice(this.root.length + 1))}\0`);
      await this.ask(['update-index', ...flags, '-z', '--stdin'], this.root, this.index, names.join(''));
    }
  }

  private async ask(args: string[], root: string, index: string, input?: string): Promise<string> {
    return (await this.git.run(args, { tree: { root, index }, input, signal: this.signal })).toString();
  }

  private scratchName(): string {
    return path.join(this.git.subfolder('indexes'), `tmp_${randomUUID()}`);
  }

  /** Removes what a process left behind when it was ended in mid-scan. */
  private sweep(): void {
    for (const folder of [path.dirname(this.shared), this.git.subfolder('objects', 'pack')]) {
      for (const name of fs.readdirSync(folder).filter((name) => name.startsWith('tmp_'))) {
        const file = path.join(folder, name);
        if (isLeftOver(file)) fs.rmSync(file, { force: true });
      }
    }
  }
}
