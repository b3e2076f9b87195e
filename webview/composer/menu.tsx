import { computed, signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { UNSPACED, type Suggestion } from '../../src/protocol/input';
import { SLASH_COMMANDS, type CommandInfo } from '../../src/protocol/slash';
import { send } from '../channel';
import { Icon } from '../controls';
import { status } from '../state';
import { draft } from './draft';

const MENTION_AT_END = new RegExp(
  String.raw`(?<=^|[\s(${UNSPACED}])@(?:"[^"\n#]*|(?:(?!(?<=[${UNSPACED}])@)[^\s"#])*)$`,
  'u',
);

/** The `@name` or `/name` that ends at the cursor. */
const word = signal<{ text: string; start: number }>();
const mentions = signal<Suggestion[]>([]);
const chosen = signal(0);

export const allCommands = computed((): CommandInfo[] =>
  [...SLASH_COMMANDS, ...(status.value?.commands ?? [])].sort((first, second) => first.name.localeCompare(second.name)),
);

const rows = computed((): Suggestion[] => {
  const typed = word.value?.text;
  if (!typed?.startsWith('/')) return typed ? mentions.value : [];
  const query = typed.slice(1).toLowerCase();
  const place = ({ name }: CommandInfo): number => name.toLowerCase().indexOf(query);
  return allCommands.value
    .filter((command) => place(command) >= 0)
    .sort((first, second) => place(first) - place(second))
    .map(({ name, description }) => ({ icon: '', label: `/${name}`, detail: description, text: `/${name}` }));
});

function queryOf(text: string): string {
  return text.replace(/^@"?/, '');
}

export const menu = {
  /** The id of the highlighted row, while the menu is open. */
  activeId: computed(() => (rows.value.length > 0 ? `suggestion-${chosen.value}` : undefined)),

  /** After typing. */
  update(): void {
    const before = draft.text.slice(0, draft.box.current!.selectionStart);
    const text = (/^\/[\p{L}\p{N}_:.-]*$/u.exec(before) ?? MENTION_AT_END.exec(before.slice(-300)))?.[0];
    if (!text) return menu.close();
    // A skill may have been saved since the last message.
    if (text.startsWith('/') && !word.value) send({ type: 'refreshPermissions' });
    word.value = { text, start: before.length - text.length };
    chosen.value = 0;
    if (text.startsWith('@')) send({ type: 'suggest', query: queryOf(text) });
  },

  receive(query: string, suggestions: Suggestion[]): void {
    if (!word.value || queryOf(word.value.text) !== query) return;
    const highlighted = chosen.value > 0 ? rows.value[chosen.value]?.text : undefined;
    mentions.value = suggestions;
    chosen.value = Math.max(
      0,
      suggestions.findIndex(({ text }) => text === highlighted),
    );
  },

  close(): void {
    word.value = undefined;
    mentions.value = [];
  },

  /** These give `false` when there is no menu, which passes the key on. */
  dismiss(): boolean {
    const wasOpen = rows.value.length > 0;
    menu.close();
    return wasOpen;
  },

  move(by: number): boolean {
    const { length } = rows.value;
    if (length > 0) chosen.value = (chosen.value + by + length) % length;
    return length > 0;
  },

  pick(row = rows.value[chosen.value]): boolean {
    if (!row || !word.value) return false;
    draft.replace(word.value.start, word.value.start + word.value.text.length, `${row.text} `);
    menu.close();
    return true;
  },

  /** Enter completes a word. It goes on to send what is typed out in full, and a command that takes no argument. */
  takesEnter(): boolean {
    const row = rows.value[chosen.value];
    if (!row || (chosen.value === 0 && rows.value.some(({ text }) => text === word.value?.text))) return false;
    const command = allCommands.value.find(({ name }) => `/${name}` === row.text);
    menu.pick();
    return !command || command.argumentHint !== undefined || draft.text.trim() !== row.text;
  },
};

export function Menu(): JSX.Element | null {
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => {
    list.current?.children[chosen.value]?.scrollIntoView({ block: 'nearest' });
  });
  if (rows.value.length === 0) return null;
  return (
    // The cursor stays in the input.
    <ul
      ref={list}
      id="suggestions"
      class="menu"
      role="listbox"
      aria-label="Suggestions"
      onMouseDown={(event) => event.preventDefault()}
    >
      {rows.value.map((row, index) => (
        <li
          key={index}
          id={`suggestion-${index}`}
          class="line"
          role="option"
          aria-selected={index === chosen.value}
          title={row.text === row.label ? undefined : row.text}
          onClick={() => menu.pick(row)}
        >
          {row.icon && <Icon name={row.icon} />}
          <span class="clipped">{row.label}</span>
          <span class="clipped faint">{row.detail}</span>
        </li>
      ))}
    </ul>
  );
}
