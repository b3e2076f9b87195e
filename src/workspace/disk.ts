import fs from 'node:fs';
import path from 'node:path';
import { replaceFile } from '../store/safe-write';
import { decode, type TextFile } from './encoding';
import { splitLines } from './lines';

/** The largest file that is held in memory whole, to be edited, moved or deleted. */
export const MAX_FILE_BYTES = 20 * 1024 * 1024;

export class FileTooLargeError extends Error {}

export function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** Differs whenever the file has changed. */
export function stampOf(file: string): string {
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return stats ? `${file}:${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : '';
  } catch (error) {
    return String(error);
  }
}

/** None if the folder cannot be listed. */
export function namesIn(folder: string): string[] {
  try {
    return statOf(folder)?.isDirectory() ? fs.readdirSync(folder) : [];
  } catch {
    return [];
  }
}

export async function readBytes(file: string): Promise<{ bytes: Buffer; mode: number } | undefined> {
  const stats = statOf(file);
  if (!stats) return undefined;
  if (stats.isDirectory()) throw new Error(`${file} is a folder, and this works on one file. Glob lists its files.`);
  // Reading a pipe or a device might never end.
  if (!stats.isFile()) throw new Error(`${file} is not a regular file.`);
  if (stats.size > MAX_FILE_BYTES) {
    throw new FileTooLargeError(`${file} is larger than ${MAX_FILE_BYTES / 2 ** 20} MB, the limit for a whole file.`);
  }
  const bytes = stats.size < 256 * 1024 ? fs.readFileSync(file) : await fs.promises.readFile(file);
  return { bytes, mode: stats.mode & 0o7777 };
}

/** What the disk holds, whatever an editor or the change set shows. */
export async function readDecoded(file: string): Promise<TextFile | undefined> {
  const saved = await readBytes(file);
  return saved && decode(saved.bytes);
}

export function assertWritable(file: string): void {
  const stats = statOf(file);
  if (!stats) return assertCanHoldFiles(path.dirname(file));
  // A rename would replace a read-only file without complaint, and root may write anything.
  if (!(stats.mode & 0o222)) throw new Error(`${file} is read-only.`);
  fs.accessSync(file, fs.constants.W_OK);
}

function assertCanHoldFiles(folder: string): void {
  const stats = statOf(folder);
  if (!stats && path.dirname(folder) !== folder) return assertCanHoldFiles(path.dirname(folder));
  if (!stats?.isDirectory()) throw new Error(`${folder} is not a folder, so nothing can be created in it.`);
  fs.accessSync(folder, fs.constants.W_OK);
}

/** Up to `count` lines of a UTF-8 file of any size, from line `first`, each cut to `width`. */
export async function readLines(file: string, first: number, count: number, width: number): Promise<string[]> {
  const lines: string[] = [];
  let number = 1;
  for await (const chunk of fs.createReadStream(file, { encoding: 'utf8' }) as AsyncIterable<string>) {
    for (const piece of splitLines(chunk)) {
      const index = number - first;
      if (index >= count) return lines;
      if (index >= 0) lines[index] = ((lines[index] ?? '') + piece).slice(0, width);
      if (piece.endsWith('\n')) number++;
    }
  }
  return lines;
}

/** Either the whole new content is there afterwards, or the whole old one. `mode` is for a new file. */
export async function writeBytes(file: string, bytes: Uint8Array, mode?: number): Promise<void> {
  assertWritable(file);
  const stats = statOf(file);
  if (!stats) fs.mkdirSync(path.dirname(file), { recursive: true });
  if (stats && stats.nlink > 1) return overwriteInPlace(file, bytes, stats.size);
  replaceFile(file, bytes, stats?.mode ?? mode, stats);
}

/** A rename would part the file from its hard links. Growing it first makes a full disk fail before anything is lost. */
async function overwriteInPlace(file: string, bytes: Uint8Array, oldSize: number): Promise<void> {
  try {
    await fs.promises.appendFile(file, bytes.subarray(oldSize));
  } catch (error) {
    await fs.promises.truncate(file, oldSize);
    throw error;
  }
  await fs.promises.writeFile(file, bytes, { flag: 'r+' });
  await fs.promises.truncate(file, bytes.length);
}

/** The nearest folder above a path that is there, if it holds nothing. */
export function emptyFolderAbove(file: string): string | undefined {
  const folder = path.dirname(file);
  try {
    if (!statOf(folder) && folder !== file) return emptyFolderAbove(folder);
    const listing = fs.opendirSync(folder, { bufferSize: 1 });
    const first = listing.readSync();
    listing.closeSync();
    return first ? undefined : folder;
  } catch {
    return undefined; // A folder can be writable and yet not readable.
  }
}

/** Also removes the folders that this leaves empty, short of `keep`'s. */
export async function removeFile(file: string, keep: (folder: string) => boolean): Promise<void> {
  await fs.promises.rm(file, { force: true });
  for (let folder = path.dirname(file); !keep(folder); folder = path.dirname(folder)) {
    try {
      await fs.promises.rmdir(folder);
    } catch {
      return; // Not empty.
    }
  }
}
