import { itemIds, itemSignal } from '../state';
import { draft } from './draft';

/** Commands and queued messages, which the transcript does not hold. */
const typed: string[] = [];
let recalled: { inputs: string[]; at: number } | undefined;

export function noteInput(text: string): void {
  typed.push(text);
  recalled = undefined;
}

/** Steps through earlier input, from an empty box and for as long as the text is not edited. */
export function recall(by: -1 | 1): boolean {
  if (!draft.text && by < 0) {
    const said = itemIds.value
      .map((id) => itemSignal(id).value)
      .flatMap((item) => (item?.kind === 'user' ? item.text : []));
    const inputs = [...new Set([...said, ...typed].reverse())].reverse();
    recalled = { inputs, at: inputs.length };
  } else if (!recalled || recalled.inputs[recalled.at] !== draft.text) {
    return false;
  }
  recalled.at = Math.max(recalled.at + by, 0);
  draft.replace(0, draft.text.length, recalled.inputs[recalled.at] ?? '');
  return true;
}
