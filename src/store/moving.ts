import fs from 'node:fs';
import path from 'node:path';
import type { Entry } from './entries';

/** The project has moved. Like `touched`, it counts for all earlier lines, whatever their branch. */
export interface MovedFact {
  type: 'moved';
  from: string;
  to: string;
}

const PATH_KEYS = new Set(['path', 'paths', 'movedFrom', 'emptyFolder', 'directories', 'file']);
/** These hold what the model was sent, which must stay as it was. */
const SENT_KEYS = new Set(['content', 'tools']);

/** What a folder keeps when it is renamed, or moved on the same disk. An inode alone is soon used again. */
export function markOf(folder: string): string | undefined {
  const stats = fs.statSync(folder, { bigint: true, throwIfNoEntry: false });
  return stats?.birthtimeNs ? `${stats.ino}-${stats.birthtimeNs}` : undefined;
}

/** The entries with every path where it is today. */
export function followMoves(entries: Entry[]): Entry[] {
  let followed: Entry[] = [];
  for (const entry of entries) {
    if (entry.type === 'moved') followed = followed.map((earlier) => movedEntry(earlier, entry));
    followed.push(entry);
  }
  return followed;
}

function movedEntry(entry: Entry, { from, to }: MovedFact): Entry {
  const move = (value: unknown, key: string): unknown => {
    if (SENT_KEYS.has(key)) return value;
    if (Array.isArray(value)) return value.map((part) => move(part, key));
    if (typeof value === 'string') {
      const isMoved = PATH_KEYS.has(key) && (value === from || value.startsWith(from + path.sep));
      return isMoved ? to + value.slice(from.length) : value;
    }
    if (!value || typeof value !== 'object') return value;
    return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, move(part, name)]));
  };
  const moved = move(entry, '') as Entry;
  return moved.type === 'granted' ? { ...moved, rules: moved.rules?.filter((rule) => !rule.includes(from)) } : moved;
}
