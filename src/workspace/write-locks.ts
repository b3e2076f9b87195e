import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { isAlive } from '../store/lock';

const RETRY_MS = 5;
/** A save may wait for a formatter. Past this, the holder's process id is taken to be somebody else's by now. */
const LAPSE_MS = 60_000;

/** Keeps all of the user's windows and terminals out of a file between the check of its text and the write. */
export class WriteLocks {
  constructor(private readonly folder: string) {}

  async holding<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
    const lock = path.join(this.folder, createHash('sha1').update(file).digest('hex'));
    while (!this.take(lock)) await setTimeout(RETRY_MS);
    try {
      return await work();
    } finally {
      fs.rmSync(lock, { force: true });
    }
  }

  private take(lock: string): boolean {
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    try {
      fs.writeFileSync(lock, String(process.pid), { flag: 'wx' });
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      if (hasLapsed(lock)) fs.rmSync(lock, { force: true });
      return false;
    }
  }
}

function hasLapsed(lock: string): boolean {
  try {
    // It is empty for a moment after it is made.
    const holder = fs.readFileSync(lock, 'utf8');
    return (holder !== '' && !isAlive(Number(holder))) || Date.now() - fs.statSync(lock).mtimeMs > LAPSE_MS;
  } catch {
    return false; // It has just been released.
  }
}
