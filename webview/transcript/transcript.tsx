import './transcript.css';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { Button, Icon } from '../controls';
import { Prompts } from '../prompts/prompts';
import { LooseChanges } from '../review/change-card';
import { hasAllItems, itemOf, needsInput, panel, working } from '../state';
import { Row } from './rows';
import { RunRow } from './run-row';
import { rows, runKindOf } from './runs';
import { drawnRows, follow, readingFrom, useScrolling } from './scrolling';
import { Connect, Welcome } from './welcome';

export function Transcript(): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  useScrolling(scroller);
  const { start, end } = drawnRows();
  const following = readingFrom.value === undefined;
  return (
    <>
      <div
        ref={scroller}
        class={following ? 'transcript following' : 'transcript'}
        role="log"
        aria-live="off"
        aria-label="Conversation"
        tabIndex={0}
      >
        <div class="rows column">
          {rows.value.slice(start, end).map(rowOf)}
          {end === rows.value.length && <Ending key="ending" />}
        </div>
      </div>
      {!following && (
        <div class="jump">
          <Button look={needsInput.value ? 'primary' : 'secondary'} onClick={follow}>
            <Icon name="arrow-down" />
            {needsInput.value ? 'Needs your input' : 'Jump to latest'}
          </Button>
        </div>
      )}
    </>
  );
}

function rowOf(ids: string[]): JSX.Element {
  const id = ids[0]!;
  return runKindOf(itemOf(id)) ? <RunRow key={id} ids={ids} /> : <Row key={id} id={id} />;
}

function Ending(): JSX.Element {
  return (
    <>
      {hasAllItems.value && <LooseChanges />}
      <Prompts />
      {working.value && !needsInput.value && (
        <div class="line faint">
          <Icon name="loading" spin />
          Working…
        </div>
      )}
      {panel.value.connected ? rows.value.length === 0 && <Welcome /> : <Connect />}
    </>
  );
}
