// What the model is told of the review.
import type { Stage } from '../../protocol/changes';
import { counted } from '../../protocol/wording';
import type { Standing } from '../../workspace/change-set';
import type { Collision } from '../../workspace/comparison';
import { placeOf } from '../../workspace/diff-view';
import type { LineHunk } from '../../workspace/lines';
import type { Paths } from '../../workspace/paths';
import { quoteDifference, quoteHunks } from '../../workspace/quoting';

const DEEDS = {
  pending: { accept: 'accepted (now on disk)', reject: 'rejected (not applied)' },
  applied: { accept: 'kept', reject: 'undid' },
};

export function decisionNote(stage: Stage, verdict: 'accept' | 'reject', names: string[], reason?: string): string {
  return `The user ${DEEDS[stage][verdict]}: ${names.join(', ')}${reason ? `\nTheir reason: ${reason}` : ''}`;
}

export function trialNote(names: string[]): string {
  return `The user is trying out (on disk, may yet be undone): ${names.join(', ')}`;
}

export function alterationNote(label: string, before: string | null, after: string): string {
  return `The user altered your staged version of ${label}:\n${quoteDifference(before, after)}`;
}

export function savingNote(label: string, written: string, saved: string): string {
  return `Saving ${label} also changed this:\n${quoteDifference(written, saved)}`;
}

export function collisionNote(label: string, collision: Collision, unquoted?: boolean): string {
  const quoted = unquoted ? '' : `\n${quoteHunks([{ ...collision, removed: collision.base }])}`;
  return `This staged hunk of ${label} collided with the user's own change and was dropped:${quoted}`;
}

export function fulfilledNote(stage: Stage, label: string): string {
  return stage === 'pending'
    ? `Your staged change to ${label} is now in the file.`
    : `Your change to ${label} was undone.`;
}

/** Every note that quotes a file does so after its first line. */
export function unlessGuarded(note: string, mayQuote: boolean): string {
  return mayQuote ? note : `${note.split('\n', 1)[0]} [not shown, as the file is guarded]`;
}

/** Names one hunk of a change, the way round that the model made it. */
export function nameHunk(label: string, stage: Stage, hunk: LineHunk): string {
  const forwards = stage === 'pending' ? hunk : { ...hunk, removed: hunk.added, added: hunk.removed };
  return `this hunk of ${label}\n${quoteHunks([forwards])}`;
}

/** Names a whole change. Writing one leaves out its collisions. */
export function nameChange(paths: Paths, stage: Stage, { change, collisions }: Standing, written: boolean): string {
  const { path, movedFrom } = placeOf(stage, change);
  const label = paths.label(path);
  const deletes = (stage === 'pending' ? change.proposed : change.base) === null;
  const moved = movedFrom && `the move of ${paths.label(movedFrom)} to ${label}`;
  const name = moved ?? (deletes ? `the deletion of ${label}` : label);
  if (!written || collisions.length === 0) return name;
  return `${name} (but for ${counted(collisions.length, 'hunk')} that collided with their own change)`;
}
