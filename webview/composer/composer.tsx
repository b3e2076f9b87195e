import './composer.css';
import type { JSX } from 'preact';
import { modeAfter } from '../../src/protocol/modes';
import { send } from '../channel';
import { Chips } from '../chips';
import { IconButton } from '../controls';
import { onKeys } from '../keys';
import { shownScreen } from '../screen';
import { panel, status, working } from '../state';
import { follow } from '../transcript/scrolling';
import { draft } from './draft';

function submit(): void {
  if (draft.isEmpty.value) return;
  if (!panel.value.connected) return send({ type: 'connect' });
  send({ type: 'send', text: draft.take() });
  shownScreen.value = undefined;
  follow();
  draft.focus();
}

function cycleMode(): void {
  if (status.value) send({ type: 'setMode', mode: modeAfter(status.value.mode, status.value.modes) });
}

/** Shift+Tab is taken, so this is the way up by keyboard: to the question that waits, or else the transcript. */
function leaveUpwards(): void {
  (document.querySelector<HTMLElement>('.prompt') ?? document.querySelector<HTMLElement>('.transcript'))?.focus();
}

const onKeyDown = onKeys({ Enter: submit, 'Mod+Enter': submit, 'Shift+Tab': cycleMode, 'Mod+ArrowUp': leaveUpwards });

export function Composer(): JSX.Element {
  const removeChip = (id: string): void => {
    send({ type: 'removeChip', id });
    draft.focus();
  };
  return (
    <div class="composer">
      <Chips chips={panel.value.chips} onRemove={removeChip} />
      <div class="composer-line">
        <textarea
          ref={draft.box}
          aria-label="Message"
          aria-description="Enter sends. Shift+Tab changes the mode. Control+Up Arrow goes to the conversation."
          placeholder={working.value ? 'Queue a follow-up' : 'Ask, or describe a change'}
          rows={2}
          onInput={() => draft.changed()}
          onBlur={() => draft.flush()}
          onKeyDown={onKeyDown}
        />
        {working.value && <IconButton icon="stop-circle" label="Stop" onClick={() => send({ type: 'stop' })} />}
        <IconButton icon="send" label="Send" disabled={draft.isEmpty.value} onClick={submit} />
      </div>
    </div>
  );
}
