import './composer.css';
import type { JSX } from 'preact';
import { parseSlash } from '../../src/protocol/slash';
import { send } from '../channel';
import { Chips } from '../chips';
import { IconButton, Note } from '../controls';
import { MODIFIER, onKeys } from '../keys';
import { shownScreen } from '../screen';
import { panel, status, working } from '../state';
import { follow } from '../transcript/scrolling';
import { draft } from './draft';
import { afterFiles, fileProblem, onPaste } from './files';
import { Menu, menu } from './menu';
import { noteInput, recall } from './recall';

function needsModel(text: string): boolean {
  const name = parseSlash(text)?.name;
  return name === undefined || (status.value?.commands.some((command) => command.name === name) ?? false);
}

function submit(untilEnd = false): void {
  if (draft.isEmpty.value) return;
  if (!panel.value.connected && needsModel(draft.text)) return send({ type: 'connect' });
  const text = draft.take();
  afterFiles(() => send({ type: 'send', text, untilEnd }));
  noteInput(text);
  menu.close();
  fileProblem.value = undefined;
  shownScreen.value = undefined;
  follow();
  draft.focus();
}

const onKeyDown = onKeys({
  Enter: () => (panel.value.sendWithCtrlEnter ? menu.pick() : menu.takesEnter() || submit()),
  'Mod+Enter': () => submit(),
  'Alt+Enter': () => submit(true),
  Tab: () => menu.pick(),
  Escape: () => menu.dismiss(),
  ArrowUp: () => menu.move(-1) || recall(-1),
  ArrowDown: () => menu.move(1) || recall(1),
  'Shift+Tab': () => send({ type: 'cycleMode' }),
});

function onInput(): void {
  draft.changed();
  menu.update();
}

function onBlur(): void {
  draft.flush();
  menu.close();
}

export function Composer(): JSX.Element {
  const removeChip = (id: string): void => {
    send({ type: 'removeChip', id });
    draft.focus();
  };
  return (
    <div class="composer">
      <Menu />
      {fileProblem.value && <Note level="error">{fileProblem.value}</Note>}
      <Chips chips={panel.value.chips} onRemove={removeChip} />
      <div class="composer-line">
        <textarea
          ref={draft.box}
          aria-label="Message"
          aria-description={`${MODIFIER}+Up Arrow goes to the conversation.`}
          placeholder={working.value ? 'Steer, or queue with Alt+Enter' : 'Ask, @ to mention, / for commands'}
          aria-autocomplete="list"
          aria-controls={menu.activeId.value && 'suggestions'}
          aria-activedescendant={menu.activeId.value}
          rows={2}
          onInput={onInput}
          onBlur={onBlur}
          onPaste={onPaste}
          onClick={() => menu.close()}
          onKeyUp={({ key }) => /^(ArrowLeft|ArrowRight|Home|End)$/.test(key) && menu.close()}
          onKeyDown={onKeyDown}
        />
        {working.value && <IconButton icon="stop-circle" label="Stop" onClick={() => send({ type: 'stop' })} />}
        <IconButton icon="send" label="Send" disabled={draft.isEmpty.value} onClick={() => submit()} />
      </div>
    </div>
  );
}
