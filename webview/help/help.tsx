import './help.css';
import type { JSX } from 'preact';
import { allCommands } from '../composer/menu';
import { ScreenFrame } from '../screen-frame';
import { panel } from '../state';

type Entry = [term: string, meaning: string];

const MENTIONS: Entry[] = [
  ['@file, @file#10-20', 'A file, or some of its lines'],
  ['@folder/', 'The names of its files'],
  ['@symbol', 'Pick a definition from the menu'],
  ['@problems', "The editor's errors and warnings"],
  ['@terminal', 'The last commands and their output'],
  ['@git', 'Uncommitted changes'],
];
const KEYS: Entry[] = [
  ['Alt+Enter', "Queue for the turn's end"],
  ['Shift+Enter', 'New line'],
  ['Up', 'Earlier input, in an empty box'],
  ['Shift+Tab', 'Change the mode'],
  ['Ctrl/Cmd+Up', 'Go to the prompt or the conversation'],
  ['Up, Down', 'There, go by row, hunk and card'],
  ['Ctrl/Cmd+Down', 'Go back to the input'],
  ['Esc', 'Stop the turn'],
  ['Esc Esc', 'Rewind'],
  ["Ctrl/Cmd+'", 'Switch between editor and chat'],
  ['Alt+K', 'In the editor, mention the selected lines'],
];

export function Help(): JSX.Element {
  const commands = allCommands.value.map(({ name, argumentHint = '', description }): Entry => [
    `/${name} ${argumentHint}`,
    description,
  ]);
  const sending: Entry = [panel.value.sendWithCtrlEnter ? 'Ctrl/Cmd+Enter' : 'Enter', 'Send; during a turn, steer it'];
  return (
    <ScreenFrame name="Help">
      <p class="faint">You can also ask Redline how it works. It answers from its manual.</p>
      <Terms title="Commands" entries={commands} />
      <Terms title="Mentions" entries={MENTIONS} />
      <Terms title="Keys" entries={[sending, ...KEYS]} />
    </ScreenFrame>
  );
}

function Terms({ title, entries }: { title: string; entries: Entry[] }): JSX.Element {
  return (
    <section class="terms">
      <h3>{title}</h3>
      <dl>{entries.flatMap(([term, meaning]) => [<dt>{term}</dt>, <dd class="faint">{meaning}</dd>])}</dl>
    </section>
  );
}
