import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually, startEditor } from './driver';

test('pending edits outlast a reload, and the diff editor accepts one file and rejects another', async () => {
  const names = ['a.txt', 'b.txt'];
  const editor = await startEditor({
    files: { 'a.txt': 'old a\n', 'b.txt': 'old b\n' },
    script: [
      names.map((file_path) => call('Read', { file_path })),
      names.map((file_path) => call('Edit', { file_path, old_string: 'old', new_string: 'new' })),
      'Both are staged.',
    ],
  });
  await editor.openChat();
  await editor.send('renew them');
  await editor.sees('Both are staged.');
  await editor.reload();
  await editor.panel.getByText('Not applied yet: 2 files').waitFor();

  async function decideInDiffEditor(name, action) {
    const card = editor.panel.getByRole('region', { name: `Change to ${name}` });
    await card.getByRole('button', { name: 'Open diff' }).click();
    await editor.page.locator('.monaco-diff-editor').waitFor();
    await eventually(async () => expect(await editor.editorText()).toBe(`new ${name[0]}\n`));
    expect(editor.read(name)).toBe(`old ${name[0]}\n`);
    await editor.page.locator('.editor-actions').getByRole('button', { name: action, exact: true }).click();
  }
  await decideInDiffEditor('a.txt', 'Accept File');
  await eventually(() => expect(editor.read('a.txt')).toBe('new a\n'));
  await editor.panel.getByText('Not applied yet: 1 file').waitFor();
  await decideInDiffEditor('b.txt', 'Reject File');
  await editor.button('Accept all').waitFor({ state: 'hidden' });
  expect(editor.read('b.txt')).toBe('old b\n');
});

test('a code block can be copied, applied as a diff and inserted', async () => {
  const original = 'first();\nsecond();\n';
  const editor = await startEditor({
    files: { 'a.js': original },
    script: ['Try:\n\n```js\nbetter();\n```\n\nThat is all.'],
  });
  await editor.openChat();
  await editor.send('suggest something');
  await editor.sees('That is all.');

  await editor.button('Copy').click();
  await eventually(async () =>
    expect(await editor.page.evaluate(() => navigator.clipboard.readText())).toBe('better();'),
  );

  await editor.openFile('a.js');
  await editor.selectLines(2);
  await editor.button('Apply as a diff').click();
  await editor.page.locator('.monaco-diff-editor').waitFor();
  expect(editor.read('a.js')).toBe(original);
  await editor.button('Accept all').click();
  await eventually(() => expect(editor.read('a.js')).toBe('first();\nbetter();\n'));

  await editor.openFile('a.js');
  await editor.goToLine(3);
  await editor.button('Insert').click();
  await eventually(async () => expect(await editor.editorText()).toBe('first();\nbetter();\nbetter();'));
});
