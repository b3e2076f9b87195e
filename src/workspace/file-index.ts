import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { repositoryOf } from './git';
import { NameSearch } from './name-search';
import { withSlashes } from './paths';

/** A name as the menu shows it, under the root that `prefix` stands for. A folder's ends with a slash. */
export interface Match {
  name: string;
  root: IndexedRoot;
}

export interface IndexedRoot {
  folder: string;
  prefix: string;
}

const MAX_FILES = 500_000;
const SLICE_NAMES = 1000;
const LIST_FILES = ['--no-config', '--files', '--hidden', '--null', '--no-messages', '--glob=!.git'];

/** The names of the workspace's files and folders. They are listed in slices, so as not to hold the thread. */
export class FileIndex {
  private names = new NameSearch<Match>();

  constructor(
    private readonly ripgrep: () => Promise<string>,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** Searches go on in the old names until the new ones are complete. */
  async rebuild(roots: IndexedRoot[]): Promise<void> {
    const fresh = new NameSearch<Match>();
    for (const root of roots) {
      for await (const names of this.namesIn(root)) {
        for (const name of names) fresh.add({ name, root });
        await letOthersRun();
      }
    }
    this.names = fresh;
  }

  /** `more` are names that are not on disk. */
  search(query: string, limit: number, more: Match[] = []): Promise<Match[]> {
    return this.names.search(query, limit, more);
  }

  private async *namesIn({ folder, prefix }: IndexedRoot): AsyncGenerator<string[]> {
    const args = [...LIST_FILES, ...(repositoryOf(folder) ? [] : ['--no-require-git'])];
    const options = { cwd: folder, env: this.env, windowsHide: true };
    const child = spawn(await this.ripgrep(), args, { ...options, stdio: ['ignore', 'pipe', 'ignore'] });
    await once(child, 'spawn');
    const folders = new Set(['.']);
    const names = prefix ? [prefix] : [];
    let unfinished = '';
    let count = 0;
    for await (const chunk of child.stdout.setEncoding('utf8') as AsyncIterable<string>) {
      const files = (unfinished + chunk).split('\0');
      unfinished = files.pop()!;
      for (const file of files.map(withSlashes)) {
        names.push(prefix + file);
        for (let above = path.posix.dirname(file); !folders.has(above); above = path.posix.dirname(above)) {
          folders.add(above);
          names.push(`${prefix}${above}/`);
        }
      }
      while (names.length >= SLICE_NAMES) yield names.splice(0, SLICE_NAMES);
      if ((count += files.length) >= MAX_FILES) break;
    }
    child.kill();
    yield names;
  }
}
