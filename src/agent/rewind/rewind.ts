import type { RewindFile, RewindPreview, RewindScope } from '../../protocol/rewind';
import { counted, listed, messageOf, shortened } from '../../protocol/wording';
import type { Touch, WayBack } from '../../store/checkpoints';
import type { Entry, EntryOf, UserMessage } from '../../store/entries';
import type { Reversal } from '../../workspace/checkpoints/reversal';
import { isLink, isSame } from '../../workspace/checkpoints/versions';
import type { Journal } from '../journal';
import { STAGES } from '../review/parts';
import type { ConversationState } from '../state';
import { showNetDiff } from './net-diff';
import type { RewindParts } from './parts';
import { differingPaths, Since, type Changes } from './since';

const MAX_PREVIEWED_FILES = 300;
const MAX_NAMED_FILES = 50;
const FILES_AT_ONCE = 50;

export async function previewRewind(parts: RewindParts, messageId: string): Promise<RewindPreview> {
  const { paths } = parts;
  const { since } = sinceMessage(parts, await parts.journal.log.everyEntry(), messageId);
  const reversals = (await since.reversals()).sort((first, second) => Number(!first.left) - Number(!second.left));
  const files = reversals.slice(0, MAX_PREVIEWED_FILES).map(({ path, from, to, left, line }): RewindFile => {
    const action = isSame(from, to) ? undefined : to === null ? 'delete' : from === null ? 'restore' : 'revert';
    return { path, label: paths.label(path), action, left, line };
  });
  return {
    messageId,
    files,
    fileCount: reversals.length,
    pending: since.restaged().map((path) => paths.label(path)),
    commands: since.commands,
    gaps: since.gaps,
  };
}

/** Goes back to just before a message, and gives that message. No turn may be running. */
export function rewind(parts: RewindParts, messageId: string, scope: RewindScope): Promise<UserMessage> {
  return parts.review.exclusively(async () => {
    const entries = await parts.journal.log.everyEntry();
    const { since, message } = sinceMessage(parts, entries, messageId);
    const files = scope !== 'conversation';
    const words = `"${shortened(message.text.trim().replace(/\s+/g, ' '), 60)}"`;
    const moved = files ? await putBack(parts, since) : [];
    const what = [scope !== 'files' && 'the conversation', files && counted(moved.filter(wentBack).length, 'file')];
    const summary = `Rewound ${what.filter(Boolean).join(' and ')} to before ${words}`;
    const wayBack = { entryId: entries.at(-1)!.id, files, summary };
    await settle(parts, since, moved, { files, conversation: scope !== 'files', wayBack });
    return message;
  });
}

/** A rewind is undone by a rewind to the moment before it. */
export function undoRewind(parts: RewindParts): Promise<void> {
  return parts.review.exclusively(async () => {
    const { wayBack } = parts.journal.state;
    if (!wayBack) throw new Error('There is no rewind to undo.');
    const since = new Since(parts, await parts.journal.log.everyEntry(), wayBack.entryId);
    const moved = wayBack.files ? await putBack(parts, since) : [];
    await settle(parts, since, moved, { files: wayBack.files, conversation: true });
  });
}

function sinceMessage(parts: RewindParts, entries: Entry[], id: string): { since: Since; message: UserMessage } {
  const entry = entries.find((entry): entry is EntryOf<'user'> => entry.type === 'user' && entry.id === id);
  if (!entry?.parentId || !parts.journal.view.items.has(id))
    throw new Error('That message is not in this conversation.');
  return { since: new Since(parts, entries, entry.parentId), message: entry.message };
}

function wentBack({ from, to }: Reversal): boolean {
  return !isSame(from, to);
}

/** Writes the files, and gives how each really went. One file's failure does not hold up the rest. */
async function putBack({ journal, files }: RewindParts, since: Since): Promise<Reversal[]> {
  // Deletions first, since a file may have to go where a folder is, or the other way round.
  const reversals = (await since.reversals()).sort((first, second) => Number(!!first.to) - Number(!!second.to));
  for (let start = 0; start < reversals.length; start += FILES_AT_ONCE) {
    journal.assertWriter();
    const batch = reversals.slice(start, start + FILES_AT_ONCE).filter(wentBack);
    const bytesOf = await files.contents.load(batch.flatMap(({ from, to }) => [from, to]));
    const touches: Touch[] = [];
    const write = async (reversal: Reversal): Promise<void> => {
      const { path, from, to } = reversal;
      try {
        await files.replace(path, from, to, bytesOf);
        touches.push({ path, before: from, after: await files.current(path) });
      } catch (error) {
        Object.assign(reversal, { to: from, left: messageOf(error) });
      }
    };
    // Plain writes mostly wait for the disk, so they go side by side. The others may remove a folder.
    const isPlain = ({ to }: Reversal): boolean => to !== null && !isLink(to);
    for (const reversal of batch) if (!isPlain(reversal)) await write(reversal);
    await Promise.all(batch.filter(isPlain).map(write));
    if (touches.length > 0) journal.record({ type: 'touched', touches });
  }
  return reversals;
}

/** Brings the log, the review and the model in line. Changes under review go with the files, not with the words. */
async function settle(
  parts: RewindParts,
  since: Since,
  moved: Reversal[],
  { files, conversation, wayBack }: { files: boolean; conversation: boolean; wayBack?: WayBack },
): Promise<void> {
  const { journal, sets, paths } = parts;
  const leaving = journal.state;
  const { costUsd, costAtLastCap, preferences, changes: present } = leaving;
  const restaged = since.restaged();
  const wanted: Changes = files
    ? since.earlier.changes
    : { pending: new Map(present.pending), applied: new Map(present.applied) };
  const stillChanged = files ? moved.filter(({ left }) => left) : await since.reversals();

  journal.assertWriter();
  journal.log.append(
    { type: 'rewound', costUsd, costAtLastCap, preferences, wayBack },
    conversation ? since.entryId : undefined,
  );
  await journal.load(false);
  for (const stage of STAGES) {
    sets[stage].restore(journal.state.changes[stage]);
    for (const path of differingPaths(journal.state.changes[stage], wanted[stage])) {
      const change = wanted[stage].get(path);
      if (change) sets[stage].put(change);
      else sets[stage].drop(path);
    }
  }
  carryQueue(journal, leaving);
  await showNetDiff(parts);

  const tell = (words: string, names: string[]): void => {
    if (names.length > 0) journal.record({ type: 'note', text: `${words}: ${listed(names, MAX_NAMED_FILES)}` });
  };
  const labels = (list: (Reversal | string)[]): string[] =>
    list.map((file) => paths.label(typeof file === 'string' ? file : file.path));
  if (conversation) {
    const cause = 'The user took back later messages of this conversation';
    tell(`${cause}. These files still hold changes from them, so read them again`, labels(stillChanged));
    if (!files) tell(`${cause}. What is staged for these files is not as you left it`, labels(restaged));
  } else {
    const cause = `The user rewound files (${wayBack?.summary})`;
    tell(`${cause}. Your changes since then are gone from`, labels([...moved.filter(wentBack), ...restaged]));
    tell('These could not be rewound in full', labels(stillChanged));
  }
  tell('Whatever this covers stayed as it was', since.gaps);
  const problems = moved.flatMap(({ path, left }) => (left ? `${paths.label(path)}: ${left}` : []));
  if (problems.length > 0) journal.notify('warning', `Not rewound in full. ${listed(problems, 10, ' ')}`);
}

/** What waits to be sent is what waited before the rewind, not what waited at the earlier point. */
function carryQueue(journal: Journal, { queue, later }: ConversationState): void {
  const waiting = new Map([...queue, ...later]);
  for (const { id } of journal.view.status.queue) {
    if (!waiting.delete(id)) journal.record({ type: 'unqueued', queuedId: id });
  }
  for (const [id, message] of waiting) journal.record({ type: 'queued', message, untilEnd: later.has(id) });
}
