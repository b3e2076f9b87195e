import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import fuzzysort, { type Snapshot } from 'fuzzysort';
import { repositoryOf } from './git';
import { withSlashes } from './paths';

/** A name as the menu shows it, under the root that `prefix` stands for. A folder's ends with a slash. */
export interface Match {
  name: string;
  root: IndexedRoot;
  score: number;
}

export interface IndexedRoot {
  folder: string;
  prefix: string;
}

interface Slice {
  root: IndexedRoot;
  names: Snapshot;
}

const MAX_FILES = 500_000;
const SLICE_NAMES = 1000;
const WORK_BETWEEN_BREATHS_MS = 10;
const LIST_FILES = ['--no-config', '--files', '--hidden', '--null', '--no-messages', '--glob=!.git'];

/** The names of the workspace's files and folders, in slices, so that neither listing nor searching holds the thread. */
export class FileIndex {
  private slices: Slice[] = [];

  constructor(
    private readonly ripgrep: () => Promise<string>,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** Searches go on in the old names until the new ones are complete. */
  async rebuild(roots: IndexedRoot[]): Promise<void> {
    const slices: Slice[] = [];
    for (const root of roots) {
      for await (const names of this.namesIn(root)) {
        slices.push(sliceOf(root, names));
        await breathe();
      }
    }
    this.slices = slices;
  }

  /** `more` are names that are not on disk. */
  async search(query: string, limit: number, more: Omit<Match, 'score'>[] = []): Promise<Match[]> {
    let best: Match[] = [];
    let breathedAt = performance.now();
    for (const { root, names } of [...more.map(({ root, name }) => sliceOf(root, [name])), ...this.slices]) {
      const found = fuzzysort.go(query, names, { limit, threshold: best[limit - 1]?.score ?? 0 });
      best.push(...found.map(({ target, score }) => ({ name: target, root, score })));
      best = best.sort((first, second) => second.score - first.score).slice(0, limit);
      if (performance.now() - breathedAt < WORK_BETWEEN_BREATHS_MS) continue;
      await breathe();
      breathedAt = performance.now();
    }
    return best;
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

function sliceOf(root: IndexedRoot, names: string[]): Slice {
  const snapshot = fuzzysort.snapshot(names);
  // A snapshot is prepared by its first search, which no key should have to wait for.
  fuzzysort.go('', snapshot, { limit: 1 });
  return { root, names: snapshot };
}
