// An editor in which the agent has staged edits, and the parts of the review in it.
import { expect } from 'vitest';
import { call } from '../../fake/server';
import { eventually, startEditor } from '.';

/** Lines far enough apart that each is a hunk of its own. */
export const spaced = (...words) => `${words.join('\n\n\n')}\n`;

/** The steps that replace each word in a file by its capitals. */
export const capitalise = (file_path, ...words) => [
  call('Read', { file_path }),
  words.map((word) => call('Edit', { file_path, old_string: word, new_string: word.toUpperCase() })),
];

export async function startReview(options) {
  const editor = await startEditor(options);
  const { page, panel, fake } = editor;
  const card = (name) => panel.getByRole('region', { name: `Change to ${name}` });
  const cardButton = (file, name) => card(file).getByRole('button', { name, exact: true });
  const bars = page.locator('.review-widget', { hasText: /Hunk \d+ of|Whole / }).filter({ visible: true });
  const showsText = (text) => eventually(async () => expect(await editor.editorText()).toBe(text));
  let turns = 0;
  await editor.openChat();
  return {
    ...editor,
    card,
    cardButton,
    bars,
    showsText,
    barButton: (hunk, name) => bars.filter({ hasText: hunk }).getByRole('button', { name }).first(),
    titleButton: (name) => page.locator('.editor-actions').getByRole('button', { name }),
    holds: (name, text) => eventually(() => expect(editor.read(name)).toBe(text)),
    /** Waits until the panel's card shows these added lines. */
    cardAdds: (name, lines) =>
      eventually(async () => expect(await card(name).locator('ins').allInnerTexts()).toEqual(lines)),
    cursorAt: (line) => page.locator('.statusbar', { hasText: `Ln ${line},` }).waitFor(),
    /** Has the model take these steps, and gives what it was told at their start. */
    async turn(...steps) {
      const [first, end] = [fake.requests.length, `End of turn ${++turns}.`];
      fake.script(...steps, end);
      await editor.send('Go.');
      await editor.sees(end);
      return fake.newest(first);
    },
    async openDiff(name) {
      await cardButton(name, 'Open diff').click();
      await editor.activeTab.filter({ hasText: `${name} (` }).waitFor();
      await editor.editorFocused();
    },
  };
}
