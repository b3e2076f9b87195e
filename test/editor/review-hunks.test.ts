import { expect, test } from 'vitest';
import { eventually } from './driver';
import { capitalise, spaced, startReview } from './driver/review';

test('hunks are decided by button, key and panel, and all stay in step', async () => {
  const words = ['ant', 'bee', 'cat', 'dog', 'eel', 'fox'];
  const editor = await startReview({
    files: { 'a.txt': spaced(...words), 'b.txt': spaced('gnu', 'hen') },
    viewport: { width: 1800, height: 900 },
  });
  const { bars, barButton, cardAdds, cursorAt, holds, press, activeTab } = editor;
  const barCount = (count) => eventually(async () => expect(await bars.count()).toBe(count));
  await editor.turn(...capitalise('a.txt', ...words), ...capitalise('b.txt', 'gnu', 'hen'));
  await editor.openDiff('a.txt');
  await barCount(6);

  await barButton('Hunk 2 of 6', 'Accept Hunk').click();
  await holds('a.txt', spaced('ant', 'BEE', 'cat', 'dog', 'eel', 'fox'));
  await cardAdds('a.txt', ['ANT', 'CAT', 'DOG', 'EEL', 'FOX']);
  await editor.cardButton('a.txt', 'Reject hunk').first().click();
  await editor.showsText(spaced('ant', 'BEE', 'CAT', 'DOG', 'EEL', 'FOX'));
  await barCount(4);
  await barButton('Hunk 1 of 4', 'Reject Hunk with a Reason').click();
  await editor.quickInput.fill('Cats are small.');
  await press('Enter');
  await cardAdds('a.txt', ['DOG', 'EEL', 'FOX']);
  await barCount(3);

  // Off a hunk, the key only goes to the next one.
  await editor.goToLine(1);
  await press('Alt+y');
  await cursorAt(10);
  expect(editor.read('a.txt')).not.toContain('DOG');
  for (const [keys, line] of [
    ['Alt+F5', 13],
    ['Alt+F5', 16],
    ['Alt+F5', 1],
    ['Shift+Alt+F5', 16],
    ['Shift+Alt+F5', 13],
  ]) {
    await press(keys);
    await cursorAt(line);
    await activeTab.filter({ hasText: line === 1 ? 'b.txt' : 'a.txt' }).waitFor();
  }
  await press('Alt+n');
  await cursorAt(16);
  await press('Alt+y');
  await cursorAt(10);
  await press('Alt+y');
  await holds('a.txt', spaced('ant', 'BEE', 'cat', 'DOG', 'eel', 'FOX'));
  await editor.showsText(spaced('GNU', 'HEN'));

  editor.fake.script('Noted.');
  await editor.goToLine(2);
  await editor.command('Comments: Add Comment on Current Selection');
  await editor.page.locator('.review-widget .monaco-editor.focused').waitFor();
  await editor.type('Why a gap?');
  await editor.page.getByRole('button', { name: 'Send to Redline' }).click();
  await editor.sees('Noted.');
  const told = editor.fake.newest();
  expect(told).toMatch(/path="b.txt" lines="2[^]*Why a gap\?$/);
  expect(told).toMatch(/rejected.*\n.*\n-cat\n\+CAT\n+Their reason: Cats are small\./);

  editor.fake.script('Hens lay.');
  await barButton('Hunk 2 of 2', 'Comment on These Lines').click();
  await editor.quickInput.fill('Why a hen?');
  await press('Enter');
  await editor.sees('Hens lay.');
  expect(editor.fake.newest()).toMatch(/path="b.txt" lines="4[^>]*>\nHEN\n[^]*Why a hen\?$/);
  expect(await editor.page.locator('.notification-toast').count()).toBe(0);
});

test('the multi-file diff takes hunks, keys and typing, and follows the change set', async () => {
  const files = { 'a.txt': spaced('ant', 'bee'), 'b.txt': spaced('cat'), 'c.txt': spaced('dog') };
  const editor = await startReview({ files });
  const { page, holds, press } = editor;
  const entries = page.locator('.multiDiffEntry').filter({ visible: true });
  const lists = (count) => editor.activeTab.filter({ hasText: `(${count} file` }).waitFor();
  await editor.turn(...capitalise('a.txt', 'ant', 'bee'), ...capitalise('b.txt', 'cat'));
  await editor.button('Review all in the editor').click();
  await lists(2);
  await editor.barButton('Hunk 1 of 2', 'Accept Hunk').waitFor();
  await editor.barButton('Hunk 1 of 2', 'Accept Hunk').click();
  await holds('a.txt', spaced('ANT', 'bee'));

  await entries.locator('.editor.modified .view-line', { hasText: /BEE/ }).click();
  await press('End');
  await editor.type('S');
  await editor.cardAdds('a.txt', ['BEES']);
  await press('Alt+F5');
  await editor.cursorAt(1);
  await press('Alt+n');
  await lists(1);
  expect(editor.read('b.txt')).toBe(spaced('cat'));

  await editor.turn(...capitalise('c.txt', 'dog'));
  await editor.messageFocused();
  await editor.openFile('b.txt');
  await page.locator('.tab', { hasText: 'pending changes' }).click();
  await lists(2);
  await entries.getByText('DOG', { exact: true }).waitFor();
  await editor.titleButton('Accept Shown Files').click();
  await holds('a.txt', spaced('ANT', 'BEES'));
  await holds('c.txt', spaced('DOG'));
  await page.locator('.tab', { hasText: 'pending changes' }).waitFor({ state: 'hidden' });
});
