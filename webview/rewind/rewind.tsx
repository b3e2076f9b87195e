import './rewind.css';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { send } from '../channel';
import { draft } from '../composer/draft';
import { Button, IconButton, Note } from '../controls';
import { stepFocus } from '../focus';
import { ScreenFrame } from '../screen-frame';
import { itemIds, itemSignal, status } from '../state';
import { askForPreview, canRewind, closeRewind, preview, showRewind } from './opening';
import { Preview } from './preview';

/** Lies over the transcript: first the messages to choose from, then what going back to one would do. */
export function Rewind(): JSX.Element {
  const screen = useRef<HTMLElement>(null);
  const previewed = preview.value;
  useLayoutEffect(() => {
    // Never a button that rewinds, so that a second Enter cannot skip the preview.
    const first = previewed ? null : screen.current!.querySelector<HTMLElement>('.list-row');
    if (document.hasFocus()) (first ?? screen.current!).focus();
  }, [previewed?.messageId]);
  const step = (by: number) => (): void => stepFocus(screen.current!, '.list-row', by);
  return (
    <ScreenFrame
      name="Rewind"
      title={previewed ? 'Rewind to before this message' : 'Rewind to before…'}
      frame={screen}
      keys={{ ArrowDown: step(1), ArrowUp: step(-1) }}
      onClose={closeRewind}
    >
      {previewed ? <Preview preview={previewed} /> : <Messages />}
    </ScreenFrame>
  );
}

function Messages(): JSX.Element {
  const messages = itemIds.value.map((id) => itemSignal(id).peek()).filter((item) => item?.kind === 'user');
  return (
    <ul class="rewind-body">
      {messages.reverse().map(({ id, text }) => (
        <li key={id}>
          <button class="plain list-row" onClick={() => askForPreview(id)}>
            <span class="clipped">{text.slice(0, 300)}</span>
          </button>
        </li>
      ))}
      {messages.length === 0 && <li class="faint">There is no message yet.</li>}
    </ul>
  );
}

export function RewindButton({ messageId }: { messageId: string }): JSX.Element | null {
  if (!canRewind.value) return null;
  return <IconButton icon="discard" label="Rewind to here" onClick={() => askForPreview(messageId)} />;
}

export function RewindOffer(): JSX.Element | null {
  return canRewind.value ? <Button onClick={showRewind}>Rewind</Button> : null;
}

function undoRewind(): void {
  // The host takes the returned message out of the input, unless it has been changed.
  draft.flush();
  send({ type: 'undoRewind' });
}

export function Rewound(): JSX.Element | null {
  const summary = status.value?.rewound;
  if (!summary || !canRewind.value) return null;
  return (
    <Note icon="discard" action={<Button onClick={undoRewind}>Undo rewind</Button>}>
      {summary}
    </Note>
  );
}
