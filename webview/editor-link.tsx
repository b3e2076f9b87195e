import type { ComponentChildren, JSX } from 'preact';
import type { Command } from '../src/protocol/commands';
import { hasEditor, send } from './channel';

interface EditorLinkProps {
  opens: Command;
  class: string;
  title?: string;
  children: ComponentChildren;
}

/** A name that opens something in the editor. With no editor, it is only a name. */
export function EditorLink({ opens, class: look, ...rest }: EditorLinkProps): JSX.Element {
  if (!hasEditor) return <span class={look} {...rest} />;
  return <button class={`plain ${look}`} onClick={() => send(opens)} {...rest} />;
}
