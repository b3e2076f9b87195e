import './screen-frame.css';
import type { ComponentChildren, JSX, RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { IconButton } from './controls';
import { onKeys, type KeyActions } from './keys';
import { closeScreen } from './screen';

interface ScreenFrameProps {
  /** Its accessible name and, in lower case, its class. */
  name: string;
  title?: string;
  frame?: RefObject<HTMLElement | null>;
  keys?: KeyActions;
  onClose?: () => void;
  children: ComponentChildren;
}

/** A screen over the transcript. It takes the focus if the panel has it, and Escape closes it. */
export function ScreenFrame(props: ScreenFrameProps): JSX.Element {
  const ownFrame = useRef<HTMLElement>(null);
  const { name, title = name, frame = ownFrame, keys, onClose = closeScreen, children } = props;
  useLayoutEffect(() => {
    if (document.hasFocus()) frame.current!.focus();
  }, []);
  return (
    <section
      ref={frame}
      class={`stage-layer column screen ${name.toLowerCase()}`}
      aria-label={name}
      tabIndex={-1}
      onKeyDown={onKeys({ Escape: onClose, ...keys })}
    >
      <div class="line screen-head">
        <h2>{title}</h2>
        <IconButton icon="close" label={`Close ${name.toLowerCase()}`} onClick={onClose} />
      </div>
      {children}
    </section>
  );
}
