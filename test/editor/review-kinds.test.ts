import { expect, test } from 'vitest';
import { png } from '../core/media/samples';
import { call } from '../fake/server';
import { eventually } from './driver';
import { capitalise, spaced, startReview } from './driver/review';

const cells = [{ id: 'c', cell_type: 'code', source: ['one'], metadata: {}, outputs: [], execution_count: null }];

test('every kind of file is shown and decided in the editor, and "undo that" is reviewed too', async () => {
  const [logo, icon] = [png(40, 40), png(8, 8)].map((bytes) => Buffer.from(bytes));
  const editor = await startReview({
    files: {
      'a.txt': spaced('ant', 'bee'),
      'old.txt': 'same\n',
      'logo.png': logo,
      'icon.png': icon,
      'art.svg': '<svg id="sun"/>\n',
      'book.ipynb': JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }, null, 1),
      '.vscode/tasks.json': '{ "version": "two" }\n',
    },
    viewport: { width: 1700, height: 1000 },
  });
  const { page, card, titleButton, exists, holds, read } = editor;
  await editor.turn(
    ...capitalise('a.txt', 'ant', 'bee'),
    ...capitalise('art.svg', 'sun'),
    call('Read', { file_path: 'book.ipynb' }),
    call('NotebookEdit', { notebook_path: 'book.ipynb', cell_id: 'c', new_source: 'ONE' }),
    call('Move', { file_path: 'old.txt', new_path: 'lib/new.txt' }),
    call('Move', { file_path: 'logo.png', new_path: 'art/logo.png' }),
    call('Delete', { file_path: 'icon.png' }),
    ...capitalise('.vscode/tasks.json', 'two'),
  );

  await editor.openDiff('a.txt');
  await page.locator('.monaco-diff-editor .gutter').first().hover();
  await page.getByRole('button', { name: 'Revert Block' }).first().click();
  await editor.cardAdds('a.txt', ['BEE']);
  await titleButton('Reject File with a Reason').click();
  await editor.quickInput.fill('Too loud.');
  await editor.press('Enter');
  await card('a.txt').waitFor({ state: 'hidden' });
  expect(read('a.txt')).toBe(spaced('ant', 'bee'));

  // Each of these has an editor of its own kind, which must not take the diff's place.
  for (const [name, bar, isAccepted] of [
    ['art.svg', 'Hunk 1 of 1', () => read('art.svg').includes('SUN')],
    ['book.ipynb', 'Hunk 1 of 1', () => read('book.ipynb').includes('ONE')],
    ['icon.png', 'Whole deletion', () => !exists('icon.png')],
  ]) {
    await editor.openDiff(name);
    await editor.barButton(bar, 'Accept Hunk').click();
    await eventually(() => expect(isAccepted()).toBe(true));
    await editor.activeTab.waitFor({ state: 'hidden' });
  }

  await editor.button('Review all in the editor').click();
  await page
    .locator('.multiDiffEntry .editor.modified')
    .getByText(/A.binary.file.of/)
    .waitFor();
  await editor.bars.filter({ hasText: 'Needs a separate decision' }).waitFor();
  await titleButton('Accept Shown Files').click();
  await editor.panel.getByText('Not applied yet: 1 file').waitFor();
  expect([read('lib/new.txt'), editor.bytes('art/logo.png')]).toEqual(['same\n', logo]);
  expect(['old.txt', 'logo.png'].filter(exists)).toEqual([]);
  expect(read('.vscode/tasks.json')).toContain('two');
  await editor.cardButton('.vscode/tasks.json', 'Accept hunk').click();
  await holds('.vscode/tasks.json', '{ "version": "TWO" }\n');

  expect(await editor.turn(call('UndoFileChanges', {}))).toMatch(/-ANT\n\+ant[^]*Their reason: Too loud\./);
  await editor.button('Accept all').click();
  await eventually(() => expect(['icon.png', 'logo.png'].map(editor.bytes)).toEqual([icon, logo]));
  await holds('old.txt', 'same\n');
});
