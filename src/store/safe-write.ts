import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

/**
 * Puts the whole new content in place, or leaves the old. Not write-file-atomic, which takes the short write of a
 * full disk for success and puts half a file in place.
 */
export function replaceFile(file: string, content: Uint8Array, mode?: number, owner?: fs.Stats): void {
  const draft = path.join(path.dirname(file), `.redline-${randomUUID()}.tmp`);
  try {
    fs.writeFileSync(draft, content, { flag: 'wx', mode: mode === undefined ? 0o666 : 0o600, flush: true });
    if (owner) wherePossible(() => fs.chownSync(draft, owner.uid, owner.gid));
    if (mode !== undefined) wherePossible(() => fs.chmodSync(draft, mode));
    fs.renameSync(draft, file);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}

function wherePossible(change: () => void): void {
  try {
    change();
  } catch {
    // Only root may give a file away, and some file systems know neither owners nor modes.
  }
}
