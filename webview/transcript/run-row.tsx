import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { ToolItem } from '../../src/protocol/items';
import { counted } from '../../src/protocol/wording';
import { Chevron, Twistie } from '../controls';
import { changesByItem } from '../review/change-card';
import { itemSignal } from '../state';
import { Row } from './rows';
import { runKindOf } from './runs';
import { readingFrom } from './scrolling';

const MIN_FOLDED_CALLS = 4;
/** Of a longer run, the browser lays out only what is near the reader. */
const MAX_DRAWN_CALLS = 30;

/** Many calls of one kind fold into one line. What runs, went wrong or waits for review stays in sight. */
export function RunRow({ ids }: { ids: string[] }): JSX.Element {
  const calls = ids.map((id) => itemSignal(id).value).filter((item) => item?.kind === 'tool');
  const routine = new Set(
    calls.filter(({ id, state, images }) => state === 'done' && !images && !changesByItem.value.has(id)),
  );
  const folds = routine.size >= MIN_FOLDED_CALLS;
  const [chosen, setChosen] = useState<boolean>();
  // Lines must not vanish under the eyes of someone who has scrolled up to read.
  const staysOpen = useRef<boolean>(undefined);
  const wasShort = useRef(!folds).current;
  if (folds) staysOpen.current ??= wasShort && readingFrom.peek() !== undefined;
  const open = chosen ?? staysOpen.current ?? true;
  return (
    <div data-run={ids[0]} class={ids.length > MAX_DRAWN_CALLS ? 'long-run' : undefined}>
      {folds && (
        <div class="row line faint" tabIndex={-1}>
          <Twistie open={open} onToggle={setChosen}>
            <Chevron open={open} />
            <span class="clipped">{summaryOf([...routine])}</span>
          </Twistie>
        </div>
      )}
      {calls
        .filter((call) => open || !folds || !routine.has(call))
        .map((call) => (
          <Row key={call.id} id={call.id} inset={folds && routine.has(call)} />
        ))}
    </div>
  );
}

function summaryOf(calls: ToolItem[]): string {
  const files = (some: ToolItem[]): string => counted(new Set(some.map(({ subject }) => subject)).size, 'file');
  if (runKindOf(calls[0]) === 'editing') {
    const verb = calls.some(({ staged }) => staged) ? 'Proposed' : 'Made';
    return `${verb} ${counted(calls.length, 'edit')} to ${files(calls)}`;
  }
  const reads = calls.filter(({ name }) => name === 'Read');
  const searches = counted(calls.length - reads.length, 'search', 'searches');
  if (reads.length === 0) return `Ran ${searches}`;
  return `Read ${files(reads)}${reads.length < calls.length ? `, ran ${searches}` : ''}`;
}
