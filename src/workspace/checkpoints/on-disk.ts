import fs from 'node:fs';
import path from 'node:path';
import { MAX_SCANNED_FILE_MB } from '../../protocol/rewind';
import type { Version } from '../../store/checkpoints';
import { isUntitled, realPath, withSlashes } from '../paths';
import type { Contents } from './contents';
import { LINK_MODE, versionOf } from './versions';

/** Installed packages and caches, for projects with no `.gitignore` to say so. */
export const UNSCANNED_FOLDERS = ['node_modules', '.venv', '__pycache__', '.claude/worktrees'];

const UNSTORED = 'unstored';

/** Only a file or a link counts as something. */
export function entryAt(file: string): fs.Stats | undefined {
  try {
    const stats = fs.lstatSync(file, { throwIfNoEntry: false });
    return stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined;
  } catch {
    return undefined;
  }
}

/** Versions belong to real paths. Through a link, the same name would lead to somebody else's file. */
export function isBehindLink(file: string): boolean {
  return !isUntitled(file) && realPath(path.dirname(file)) !== path.dirname(file);
}

export function isStorable(file: string, stats: fs.Stats): boolean {
  try {
    if (stats.isFile()) fs.accessSync(file, fs.constants.R_OK);
    return stats.size <= MAX_SCANNED_FILE_MB * 2 ** 20;
  } catch {
    return false;
  }
}

/** Whether a scan of `root` holds this file, provided that git does not ignore it. */
export function isScanned(root: string, file: string): boolean {
  const name = withSlashes(file.slice(root.length));
  const stats = entryAt(file);
  return !UNSCANNED_FOLDERS.some((folder) => name.includes(`/${folder}/`)) && (!stats || isStorable(file, stats));
}

/** Stores what is at a path. What is too large, or unreadable, gets a version that only tells when it changes. */
export function storeFromDisk(contents: Contents, file: string): Version {
  const stats = entryAt(file);
  if (!stats) return null;
  if (!isStorable(file, stats)) return versionOf(stats.mode, `${UNSTORED} ${stats.size} ${stats.mtimeMs}`);
  try {
    if (stats.isFile()) return contents.put(fs.readFileSync(file), stats.mode);
    return contents.put(fs.readlinkSync(file, 'buffer'), LINK_MODE);
  } catch (error) {
    // A build tool's temporary file may be gone between two looks.
    if (!entryAt(file)) return null;
    throw error;
  }
}

export function isStored(version: Version): boolean {
  return !version?.includes(UNSTORED);
}
