import fs from 'node:fs';
import { shortened } from '../protocol/wording';
import type { ContextItem } from '../store/entries';
import { hashOf } from '../workspace/hash';
import { quoteDifference } from '../workspace/quoting';
import type { ContextRequest } from './source';
import type { ContextPlaces } from './sources';
import { reminder } from './tags';

/** Between steps only the files that the agent came to last are looked at. */
const FILES_BETWEEN_STEPS = 12;
const DIFF_CHARACTERS = 1500;
const MAX_DIFFS = 8;

/** Files that someone else changed after the agent had read them. */
export async function changedFileItems(places: ContextPlaces, request: ContextRequest): Promise<ContextItem[]> {
  const { paths, fileWatch } = places;
  const { seen, afterUser, actedAt } = request;
  const isKnown = (path: string, text: string | null): boolean => text !== null && seen.get(path) === hashOf(text);
  const rows: string[] = [];
  for (const path of seen.keys()) {
    if (fileWatch.isWatched(path)) continue;
    // After a reopen the old text is gone, and only the time tells another's change from the agent's own.
    const text = await fileWatch.watch(path);
    const savedAt = fs.existsSync(path) ? fs.statSync(path).mtimeMs : 0;
    if (savedAt > actedAt + 1 && !isKnown(path, text)) rows.push(paths.label(path));
  }
  const changes = (await fileWatch.takeChanges(afterUser ? Infinity : FILES_BETWEEN_STEPS)).filter(
    ({ path, before, after }) => seen.has(path) && before !== after && !isKnown(path, after),
  );
  const guard = changes.length > 0 ? await places.guard() : undefined;
  for (const [index, { path, before, after }] of changes.entries()) {
    const quotes = after !== null && index < MAX_DIFFS && guard?.mayReveal(paths.resolve(path));
    const diff = quotes ? `\n${shortened(quoteDifference(before, after), DIFF_CHARACTERS)}` : '';
    rows.push(paths.label(path) + (after === null ? ' (deleted)' : diff));
  }
  if (rows.length === 0) return [];
  const text = reminder(
    `Changed by the user or their tools since you read it. Keep these changes:\n${rows.join('\n')}`,
  );
  return [{ layer: 4, label: 'Changed files', why: 'Changed since the agent read them', text }];
}
