import type { JSX } from 'preact';
import type { FileDiff } from '../../src/protocol/changes';
import { VisibleText } from '../visible-text';

const KINDS: Record<FileDiff['kind'], string> = { edit: '', create: 'new', delete: 'deleted', move: 'moved' };

export function FileLabel({ diff }: { diff: FileDiff }): JSX.Element {
  const [, folder, name = ''] = /^(?:(.*)[\\/])?(.*)$/s.exec(diff.label)!;
  return (
    <span class="file-label" title={diff.label}>
      <span class={`clipped file-${diff.kind}`}>
        <VisibleText text={name} />
      </span>{' '}
      <span class="clipped faint folder">{folder}</span> <span class="faint file-kind">{KINDS[diff.kind]}</span>{' '}
      <Counts diffs={[diff]} />
    </span>
  );
}

export function Counts({ diffs }: { diffs: FileDiff[] }): JSX.Element | null {
  const [added, removed] = (['added', 'removed'] as const).map((side) =>
    diffs.reduce((sum, diff) => sum + diff[side], 0),
  );
  if (!added && !removed) return null;
  return (
    <span class="counts">
      <span class="count-added">+{added}</span> <span class="count-removed">−{removed}</span>
    </span>
  );
}
