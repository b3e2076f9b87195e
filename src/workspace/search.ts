import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { filterWithPauses, mapWithPauses } from '../store/breathe';
import type { ChangeSet } from './change-set';
import { MAX_FILE_BYTES, statOf } from './disk';
import { repositoryOf } from './git';
import type { LiveFiles } from './live-files';
import { isInside } from './paths';

/** One line of ripgrep's output: the file, and what was printed after its name. */
export interface SearchLine {
  path: string;
  rest: string;
}

export interface SearchResult {
  lines: SearchLine[];
  /** The search stopped at its limit on output. */
  cutShort: boolean;
}

export interface SearchOptions {
  /** `--files` and `--files-with-matches` print names and nothing else. */
  namesOnly: boolean;
  /** The pattern names characters outside ASCII, which ripgrep finds only in Unicode files. */
  beyondAscii?: boolean;
  signal: AbortSignal;
}

const MAX_OUTPUT_CHARACTERS = 32 * 1024 * 1024;
const COMMON_ARGS = ['--no-config', '--hidden', '--null', '--color=never', '--no-messages'];
/** A dot matches only sound UTF-8. */
const NOT_UTF8_ARGS = ['--files-with-matches', '--invert-match', '--regexp=^.*$'];

/** ripgrep over the one view of the files: staged edits, unsaved buffers and decoded text stand in for the disk's bytes. */
export class Search {
  private program?: string;

  constructor(
    private readonly ripgrep: () => Promise<string>,
    private readonly env: NodeJS.ProcessEnv,
    private readonly changes: ChangeSet,
    private readonly files: LiveFiles,
  ) {}

  /** Whether anything is at or under `target`, on disk or staged. */
  exists(target: string): boolean {
    return statOf(target) !== undefined || this.overlaidIn(target).size > 0;
  }

  /** `target` is a folder or a file. */
  async run(args: string[], target: string, options: SearchOptions): Promise<SearchResult> {
    const overlaid = this.overlaidIn(target);
    const stats = statOf(target);
    if (!stats && overlaid.size === 0) throw new Error(`${target} does not exist. Find the path with Glob.`);
    if (stats && !stats.isFile() && !stats.isDirectory()) throw new Error(`${target} is not a file or a folder.`);
    const isFile = stats?.isFile() ?? overlaid.has(target);
    const [folder, name] = isFile ? [path.dirname(target), `./${path.basename(target)}`] : [target, '.'];
    // Inside a repository this flag would also apply .gitignore files from above it, such as one in the home folder.
    const ignoring = repositoryOf(folder) ? [] : ['--no-require-git'];
    const onDisk = (flags: string[], namesOnly: boolean): Promise<SearchResult> =>
      this.searchIn(folder, folder, [...flags, ...ignoring, '--glob=!.git', '--', name], { ...options, namesOnly });
    const nothing: SearchResult = { lines: [], cutShort: false };
    const [saved, notUtf8] = await Promise.all([
      stats ? onDisk(args, options.namesOnly) : nothing,
      stats && options.beyondAscii ? onDisk(NOT_UTF8_ARGS, true) : nothing,
    ]);
    const garbled = saved.lines.filter((line) => line.rest.includes('\ufffd'));
    const misread = [...new Set([...notUtf8.lines, ...garbled].map((line) => line.path))].filter(isReadable);
    const copied = new Set([...overlaid, ...misread]);
    const copies =
      copied.size > 0 ? await this.searchCopies([...copied], folder, [...args, '--', '.'], options) : nothing;
    // A match on disk that the decoded copy lacks still counts: the file may be UTF-8 with a damaged byte.
    const replaced = overlaid.union(new Set(copies.lines.map((line) => line.path)));
    const lines = (await filterWithPauses(saved.lines, (line) => !replaced.has(line.path))).concat(copies.lines);
    return { lines, cutShort: saved.cutShort || copies.cutShort };
  }

  private overlaidIn(target: string): Set<string> {
    const changed = this.changes.all().flatMap((change) => [change.path, change.movedFrom ?? change.path]);
    return new Set([...changed, ...this.files.unsavedPaths()].filter((file) => isInside(target, file)));
  }

  /** Copies in a private folder of the same shape, so that ripgrep's own types and patterns apply. */
  private async searchCopies(
    files: string[],
    folder: string,
    args: string[],
    options: SearchOptions,
  ): Promise<SearchResult> {
    const mirror = await fs.mkdtemp(path.join(os.tmpdir(), 'redline-search-'));
    try {
      for (const file of files) {
        const content = await this.changes.read(file);
        if (!content) continue;
        const copy = path.join(mirror, path.relative(folder, file));
        await fs.mkdir(path.dirname(copy), { recursive: true });
        await fs.writeFile(copy, content.text);
      }
      return await this.searchIn(mirror, folder, ['--no-ignore', ...args], options);
    } finally {
      await fs.rm(mirror, { recursive: true, force: true });
    }
  }

  private async searchIn(
    cwd: string,
    reportedAs: string,
    args: string[],
    options: SearchOptions,
  ): Promise<SearchResult> {
    const child = spawn((this.program ??= await this.ripgrep()), [...COMMON_ARGS, ...args], {
      cwd,
      env: this.env,
      signal: options.signal,
      stdio: ['ignore', 'pipe', 'pipe'],
      windowsHide: true,
    });
    let output = '';
    let complaint = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint += text));
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      if (output.length > MAX_OUTPUT_CHARACTERS) child.kill();
    });
    const [code] = (await once(child, 'close')) as [number | null];
    if (code === 2 && complaint && !complaint.includes('No files were searched')) throw new Error(complaint.trim());
    let file = { name: '', path: '' };
    const lines = await mapWithPauses(recordsIn(output, options), ([, name = '', rest = '']) => {
      if (name !== file.name) file = { name, path: path.join(reportedAs, name) };
      return { path: file.path, rest };
    });
    return { lines, cutShort: child.killed };
  }
}

function isReadable(file: string): boolean {
  return (statOf(file)?.size ?? Infinity) <= MAX_FILE_BYTES;
}

/** A name ends with NUL, because it may hold a line break. Only the notice about a binary file does without. */
function recordsIn(output: string, { namesOnly }: SearchOptions): Iterable<string[]> {
  if (namesOnly) return output.matchAll(/([^\0]*)\0/gy);
  const notice = /(?<=^|\n)([^\0\n]*): (?=(WARNING: stopped searching )?binary file )/g;
  const regular = output.includes('binary file ') ? output.replace(notice, '$1\0') : output;
  return regular.matchAll(/([^\0]*)\0([^\n]*)\n/gy);
}
