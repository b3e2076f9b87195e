import { effect, signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { MODE_LABELS, MODES, type Mode } from '../../src/protocol/modes';
import { send } from '../channel';
import { draft } from '../composer/draft';
import { Button, Note, Picker } from '../controls';
import { onKeys } from '../keys';
import { useArmed } from '../prompts/guard';
import { conversationId, status } from '../state';

/** An arrow key or a letter changes a closed list at once, so picking bypass only asks for it. */
export const bypassPicked = signal(false);

effect(() => {
  void conversationId.value;
  bypassPicked.value = false;
});

function pick(mode: Mode): void {
  bypassPicked.value = mode === 'bypassPermissions';
  if (!bypassPicked.value) send({ type: 'setMode', mode });
}

export function ModePicker(): JSX.Element {
  const { mode, modes, readOnly } = status.value!;
  return (
    <span class={`mode mode-${mode}`}>
      <Picker
        // A new list shows the mode in force again.
        key={String(bypassPicked.value)}
        label="Mode"
        value={mode}
        disabled={readOnly}
        options={MODES.filter((value) => value === mode || modes.includes(value)).map((value) => ({
          value,
          name: MODE_LABELS[value].name,
          note: MODE_LABELS[value].meaning,
        }))}
        onPick={pick}
      />
    </span>
  );
}

export function BypassQuestion(): JSX.Element {
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => card.current!.focus(), []);
  const armed = useArmed('bypass');
  const close = (): void => {
    bypassPicked.value = false;
    draft.focus();
  };
  const confirm = (): void => {
    send({ type: 'setMode', mode: 'bypassPermissions' });
    close();
  };
  return (
    <section ref={card} class="card question" aria-label="Bypass" tabIndex={-1} onKeyDown={onKeys({ Escape: close })}>
      <Note level="warning">
        In Bypass, commands and edits run without asking, anywhere on this machine. That includes a call that is waiting
        now.
      </Note>
      <div class="actions">
        <Button disabled={!armed} onClick={confirm}>
          Switch to Bypass
        </Button>
        <Button onClick={close}>Cancel</Button>
      </div>
    </section>
  );
}
