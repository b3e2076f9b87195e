import './screen-frame.css';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { IconButton } from './controls';
import { onKeys } from './keys';
import { closeScreen } from './screen';

/** A titled screen over the transcript. The user has just asked for it, so it takes the focus; Escape closes it. */
export function ScreenFrame({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  const frame = useRef<HTMLElement>(null);
  useLayoutEffect(() => frame.current!.focus(), []);
  return (
    <section
      ref={frame}
      class="stage-layer screen column"
      aria-label={title}
      tabIndex={-1}
      onKeyDown={onKeys({ Escape: closeScreen })}
    >
      <div class="line screen-head">
        <h2>{title}</h2>
        <IconButton icon="close" label={`Close ${title.toLowerCase()}`} onClick={closeScreen} />
      </div>
      {children}
    </section>
  );
}
