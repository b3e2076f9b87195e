import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { capitalise, spaced, startReview } from './driver/review';

test('a tried move opens as one diff, and rejecting it there puts the file back', async () => {
  const editor = await startReview({ files: { 'old.txt': spaced('ant', 'bee') } });
  await editor.turn(...capitalise('old.txt', 'ant'), call('Move', { file_path: 'old.txt', new_path: 'lib/new.txt' }));
  await editor.button('Try it').click();
  await editor.holds('lib/new.txt', spaced('ANT', 'bee'));
  await editor.panel.getByText('Not applied yet').waitFor({ state: 'hidden' });
  await editor.card('lib/new.txt').getByRole('button', { name: 'Open diff' }).click();
  await editor.activeTab.filter({ hasText: 'new.txt (applied move from old.txt)' }).waitFor();
  await editor.bars.first().waitFor();
  await editor.titleButton('Undo File').first().click();
  await editor.holds('old.txt', spaced('ant', 'bee'));
  await editor.activeTab.waitFor({ state: 'hidden' });
  expect(editor.exists('lib')).toBe(false);
});
