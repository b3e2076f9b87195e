import { shown, type FileChange } from '../../src/protocol/changes';
import type { CommandOf } from '../../src/protocol/commands';
import { send } from '../channel';

type Verdict = CommandOf<'decide'>['verdict'];

/** `changes` are of one stage, and are the very values that were drawn, so that nothing unseen is decided. */
export function decide(
  verdict: Verdict,
  changes: FileChange[],
  scope: Pick<CommandOf<'decide'>, 'hunk' | 'all' | 'reason'> = {},
): void {
  send({ type: 'decide', stage: changes[0]!.stage, verdict, files: changes.map(shown), ...scope });
}
