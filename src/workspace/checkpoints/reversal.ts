import { messageOf } from '../../protocol/wording';
import type { Touch, Version } from '../../store/checkpoints';
import { compare } from '../comparison';
import { isSavedAlike } from '../encoding';
import { hunksBetween, splitLines } from '../lines';
import type { BytesOf } from './contents';
import { storeText } from './recorded-files';
import type { VersionedFiles } from './versioned-files';
import { canRun, idOf, isLink, isSame, modeOf, versionOf } from './versions';

/** How one file goes back. `from` and `to` are the same when none of it can. */
export interface Reversal {
  path: string;
  from: Version;
  to: Version;
  /** What stays as it is, and why. */
  left?: string;
  line?: number;
}

const NAMED_LINES = 5;

/** Takes the agent's steps out of a file, newest first, and keeps what anybody else changed between and after them. */
export async function reverse(files: VersionedFiles, steps: Touch[], start?: Version): Promise<Reversal> {
  const { path } = steps[0]!;
  try {
    const from = start === undefined ? await files.current(path) : start;
    const lines = new Set<number>();
    let to = from;
    let left: string | undefined;
    for (const { before, after } of steps.toReversed()) {
      if (isSame(to, after)) to = before;
      if (isSame(to, before)) continue;
      const bytesOf = await files.contents.load([from, to, before, after]);
      const merged = to && before && after && (await merge(files, path, { now: to, before, after }, bytesOf));
      if (!merged) {
        left = to === null ? 'It has been deleted since.' : 'It has been changed since, and cannot be merged.';
        break;
      }
      const shown = from === null ? '' : (await files.textOf(path, from, bytesOf)).text;
      for (const line of merged.collidingLines) lines.add(lineIn(shown, merged.startText, line) + 1);
      to = merged.version;
    }
    const numbers = [...lines].sort((first, second) => first - second);
    if (numbers.length === 0) return { path, from, to, left };
    const named = numbers.slice(0, NAMED_LINES).join(', ') + (numbers.length > NAMED_LINES ? ' and more' : '');
    left ??= `Your later edit collides at ${numbers.length > 1 ? 'lines' : 'line'} ${named}, and stays.`;
    return { path, from, to, left, line: numbers[0] };
  } catch (error) {
    return { path, from: null, to: null, left: messageOf(error) };
  }
}

/** Gives nothing when the versions are not all text. */
async function merge(
  files: VersionedFiles,
  path: string,
  versions: Record<'now' | 'before' | 'after', string>,
  bytesOf: BytesOf,
): Promise<{ version: Version; startText: string; collidingLines: number[] } | undefined> {
  if (Object.values(versions).some(isLink)) return undefined;
  const now = await files.textOf(path, versions.now, bytesOf);
  const before = await files.textOf(path, versions.before, bytesOf);
  const after = await files.textOf(path, versions.after, bytesOf);
  const mode = modeOf(canRun(versions.before) === canRun(versions.after) ? versions.now : versions.before);
  if (idOf(versions.now) === idOf(versions.after)) {
    return { version: versionOf(mode, idOf(versions.before)), startText: now.text, collidingLines: [] };
  }
  if ([now, before, after].some(({ format }) => format.binary)) return undefined;
  const { merged, collisions } = compare({ base: after.text, proposed: before.text }, now.text);
  const { format } = isSavedAlike(now.format, after.format) ? before : now;
  const version = await storeText(files.contents, { text: merged!, format: { ...format, mode } });
  return { version, startText: now.text, collidingLines: collisions.map(({ line }) => line) };
}

/** Where a line of `other` is in `text`. */
function lineIn(text: string, other: string, line: number): number {
  const above = hunksBetween(splitLines(other), splitLines(text)).filter(
    (hunk) => hunk.line + hunk.removed.length <= line,
  );
  return above.reduce((sum, hunk) => sum + hunk.added.length - hunk.removed.length, line);
}
