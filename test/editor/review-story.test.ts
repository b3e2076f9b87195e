import fs from 'node:fs';
import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually } from './driver';
import { capitalise, startReview } from './driver/review';

/** Every file and folder but git's, with its bytes and its mode. */
function treeOf({ root, at, bytes }) {
  const names = fs.readdirSync(root, { recursive: true }).filter((name) => !name.startsWith('.git'));
  return Object.fromEntries(
    names.map((name) => {
      const stat = fs.statSync(at(name));
      return [name, [stat.mode, stat.isFile() && bytes(name).toString('latin1')]];
    }),
  );
}

test('a rename across 30 files with 3 moves and a deletion takes one decision, and Reject all leaves no trace', async () => {
  const names = Array.from({ length: 30 }, (_, index) => `src/use${index}.txt`);
  const moved = (name) => (names.indexOf(name) < 3 ? name.replace('src/', 'lib/new/') : name);
  const editor = await startReview({
    files: { ...Object.fromEntries(names.map((name) => [name, `${name} calls oldName\n`])), 'old/shim.txt': 'shim\n' },
    git: true,
  });
  const rename = () => [
    [...names, 'old/shim.txt'].map((file_path) => call('Read', { file_path })),
    names.map((file_path) => call('Edit', { file_path, old_string: 'oldName', new_string: 'newName' })),
    names.slice(0, 3).map((file_path) => call('Move', { file_path, new_path: moved(file_path) })),
    call('Delete', { file_path: 'old/shim.txt' }),
  ];
  const before = treeOf(editor);
  /** The turn has ended with nothing pressed, so this click is the only decision. */
  async function decideOnce(name) {
    await editor.turn(...rename());
    await editor.panel.getByText('Not applied yet: 31 files').waitFor();
    expect(treeOf(editor)).toEqual(before);
    await editor.button(name).click();
    await editor.button(name).waitFor({ state: 'hidden' });
    await editor.page.locator('.statusbar', { hasText: 'to review' }).waitFor({ state: 'hidden' });
  }

  await decideOnce('Reject all');
  expect(treeOf(editor)).toEqual(before);
  expect(editor.git('status', '--porcelain', '--ignored')).toBe('');

  await decideOnce('Accept all');
  const files = Object.entries(treeOf(editor)).flatMap(([name, [, text]]) => (text ? [[name, text]] : []));
  expect(Object.fromEntries(files)).toEqual(
    Object.fromEntries(names.map((name) => [moved(name), `${name} calls newName\n`])),
  );
});

test('the explorer and the badge show what is pending, another branch is warned of, and a trial is undone', async () => {
  const original = 'ant\r\nbee\n';
  const editor = await startReview({ files: { 'src/deep/a.txt': original, 'src/b.txt': 'cat\n' }, git: true });
  const { page, panel } = editor;
  const marked = page.locator(
    '.explorer-folders-view .monaco-icon-label[class*="monaco-decoration-itemBadge"], .explorer-folders-view .monaco-icon-label[class*="monaco-decoration-bubbleBadge"]',
  );
  const marks = (names) =>
    eventually(async () =>
      expect((await marked.allInnerTexts()).map((name) => name.replace(/\s/g, ''))).toEqual(names),
    );
  await editor.turn(...capitalise('src/deep/a.txt', 'ant'));
  await marks(['src']);
  await editor.openFile('src/deep/a.txt');
  await marks(['src', 'deep', 'a.txt']);

  editor.git('switch', '--quiet', '--create', 'elsewhere');
  await editor.reload();
  await panel.getByText('Made on the branch main.').waitFor();
  await marks(['src', 'deep', 'a.txt']);
  await page.locator('.part.auxiliarybar .badge-content', { hasText: '1' }).waitFor();

  await editor.button('Try it').click();
  await editor.holds('src/deep/a.txt', 'ANT\r\nbee\n');
  await panel.getByRole('region', { name: 'Changes on trial' }).getByRole('button', { name: 'Reject all' }).click();
  await editor.holds('src/deep/a.txt', original);
  await marks([]);
});
