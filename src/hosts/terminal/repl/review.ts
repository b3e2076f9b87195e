import { shown, verbsFor, type FileChange, type Stage } from '../../../protocol/changes';
import { counted } from '../../../protocol/wording';
import { diffHeading, diffText, hunkText, staleText } from './diffs';
import type { Choice, Desk, Dialog } from './menu';

export function changesOf({ view }: Desk, stage: Stage): FileChange[] {
  return [...view.changes.values()].filter((change) => change.stage === stage);
}

/** Every change of a stage, to decide at once. */
export function reviewDialog(desk: Desk, stage: Stage): Dialog | undefined {
  const changes = changesOf(desk, stage);
  if (changes.length === 0) return undefined;
  const needsOwnAnswer = changes.every(({ ownClickReason }) => ownClickReason && stage === 'pending');
  return {
    body: changes.map(diffText).join('\n\n'),
    title: `${stage === 'pending' ? 'Not applied yet' : 'Applied'}: ${counted(changes.length, 'file')}`,
    key: changes.map(shown),
    choices: [...verdicts(desk, changes, 'all').slice(needsOwnAnswer ? 1 : 0), oneByOne(desk, stage)],
  };
}

/** Goes through the changes a hunk at a time. What is skipped stays as it is. */
export function oneByOne(desk: Desk, stage: Stage): Choice {
  const skipped = new Map<string, number>();
  const next = (): Dialog | undefined => {
    for (const change of changesOf(desk, stage)) {
      const index = skipped.get(change.path) ?? 0;
      const parts = Math.max(change.hunks.length + change.stale.length, 1);
      if (index >= parts) continue;
      const { body, choices } = partOf(desk, change, index);
      return {
        body: [diffHeading(change), body].filter(Boolean).join('\n'),
        title: `${change.label}${parts > 1 ? `, hunk ${index + 1} of ${parts}` : ''}`,
        key: shown(change),
        choices: [...choices, { label: 'Skip', choose: () => skipped.set(change.path, index + 1) }],
      };
    }
    return undefined;
  };
  return { label: 'Decide by hunk or file', choose: () => desk.open(next) };
}

function partOf(desk: Desk, change: FileChange, index: number): Pick<Dialog, 'body' | 'choices'> {
  const { stage, hunks, stale, binary } = change;
  const [hunk, staleIndex] = [hunks[index], index - hunks.length];
  const collision = stale[staleIndex];
  if (collision) {
    const settle = (action: 'redo' | 'drop') => (): unknown =>
      desk.send({ type: 'settleStale', stage, file: shown(change), index: staleIndex, action });
    const redo = { label: 'Redo', detail: 'Ask for it again, on top of your version', choose: settle('redo') };
    const drop = { label: 'Drop', choose: settle('drop') };
    return { body: staleText(collision), choices: stage === 'pending' ? [redo, drop] : [drop] };
  }
  const byHunk = hunk && !binary && hunks.length + stale.length > 1 ? verdicts(desk, [change], 'hunk', index) : [];
  return { body: hunk && hunkText(hunk), choices: [...byHunk, ...verdicts(desk, [change], 'file')] };
}

/** `changes` are the very values that were drawn, so that nothing unseen is decided. */
function verdicts(desk: Desk, changes: FileChange[], scope: 'all' | 'file' | 'hunk', hunk?: number): Choice[] {
  const { stage } = changes[0]!;
  return (['accept', 'reject'] as const).map((verdict) => ({
    label: `${verbsFor(changes[0]!)[verdict]} ${scope}`,
    detail: verdict === 'reject' && desk.typed ? 'with what you typed as the reason' : undefined,
    choose() {
      const reason = (verdict === 'reject' && desk.takeTyped()) || undefined;
      return desk.send({
        type: 'decide',
        stage,
        verdict,
        files: changes.map(shown),
        hunk,
        all: scope === 'all',
        reason,
      });
    },
  }));
}
