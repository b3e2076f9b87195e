import type { FileChange } from '../../src/protocol/changes';
import type { CommandOf, ShownFile } from '../../src/protocol/commands';
import { send } from '../channel';

type Verdict = CommandOf<'decide'>['verdict'];

/** A change on trial is on disk, but the user has yet to say yes to it. */
export function verbsFor({ stage, onTrial }: FileChange): Record<Verdict, string> {
  return stage === 'applied' && !onTrial ? { accept: 'Keep', reject: 'Undo' } : { accept: 'Accept', reject: 'Reject' };
}

export function shown({ path, revision }: FileChange): ShownFile {
  return { path, revision };
}

/** `changes` are of one stage, and are the very values that were drawn, so that nothing unseen is decided. */
export function decide(
  verdict: Verdict,
  changes: FileChange[],
  scope: Pick<CommandOf<'decide'>, 'hunk' | 'all' | 'reason'> = {},
): void {
  send({ type: 'decide', stage: changes[0]!.stage, verdict, files: changes.map(shown), ...scope });
}
