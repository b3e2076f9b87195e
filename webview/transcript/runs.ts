import { computed } from '@preact/signals';
import type { Item } from '../../src/protocol/items';
import { itemIds, itemOf } from '../state';

export type RunKind = 'looking' | 'editing';

const RUN_KINDS = new Map<string, RunKind>([
  ...['Read', 'Grep', 'Glob'].map((name) => [name, 'looking'] as const),
  ...['Edit', 'Write', 'NotebookEdit', 'Move', 'Delete'].map((name) => [name, 'editing'] as const),
]);

export function runKindOf(item: Item | undefined): RunKind | undefined {
  return item?.kind === 'tool' ? RUN_KINDS.get(item.name) : undefined;
}

/** The transcript's rows, as the ids of their items. Neighbouring calls of one kind share a row, which can fold. */
export const rows = computed(() => {
  const all: string[][] = [];
  let earlier: RunKind | undefined;
  for (const id of itemIds.value) {
    const kind = runKindOf(itemOf(id));
    if (kind && kind === earlier) all.at(-1)!.push(id);
    else all.push([id]);
    earlier = kind;
  }
  return all;
});
