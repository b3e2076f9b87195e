import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually, startEditor } from './driver';

test('a conversation in a tab calls for the user when hidden, and comes back after a reload', async () => {
  let release;
  const editor = await startEditor({
    files: { 'a.txt': 'text\n' },
    script: [() => new Promise((resolve) => (release = resolve)), 'Made it.', 'Still here.'],
  });
  const { page } = editor;
  await editor.command('Redline: New Conversation in a Tab');
  await editor.messageFocused();
  await editor.send('make a file');
  await editor.activeTab.getByText('make a file').waitFor();
  await editor.openFile('a.txt');
  await eventually(() => release(call('Bash', { command: 'touch made' })));

  const toast = page.locator('.notification-toast').filter({ hasText: 'Redline needs you: make a file' });
  await toast.getByRole('button', { name: 'Show' }).click();
  await editor.button('Allow').click();
  await editor.sees('Made it.');

  await editor.reload();
  await editor.sees('Made it.');
  await editor.activeTab.getByText('make a file').waitFor();
  await editor.transcript.getByText('Made it.').click();
  await editor.press('Control+f');
  await editor.panel.getByRole('textbox', { name: 'Find in conversation' }).fill('made it');
  await editor.panel.getByText('1 of 1').waitFor();
  // The window before the reload may still hold the lock for a moment.
  await eventually(async () => expect(await editor.button('Take over').count()).toBe(0));
  await editor.send('and now?');
  await editor.sees('Still here.');
  expect(editor.fake.whole()).toContain('make a file');

  await editor.send('/export');
  await eventually(async () => expect(await editor.editorText()).toContain('# make a file'));
});

test('coming back to a chat in a tab, typing goes on where it was, and a click can still select', async () => {
  const editor = await startEditor({ files: { 'a.txt': 'one\n' }, script: ['Selectable.'] });
  const { page, panel } = editor;
  await editor.command('Redline: New Conversation in a Tab');
  await editor.messageFocused();
  await editor.send('hi');
  await editor.sees('Selectable.');
  const leaveAndReturn = async () => {
    await editor.openFile('a.txt');
    await page.locator('.part.editor .tab').getByText('hi', { exact: true }).click();
  };

  await editor.type('half a ');
  await leaveAndReturn();
  await editor.messageFocused();
  await editor.type('thought');
  expect(await editor.message.inputValue()).toBe('half a thought');

  await editor.press('Control+f');
  const find = panel.getByRole('textbox', { name: 'Find in conversation' }).and(panel.locator(':focus'));
  await find.waitFor();
  await leaveAndReturn();
  await find.waitFor();

  await page.locator('.explorer-folders-view').click();
  await editor.transcript.getByText('Selectable.').dblclick({ position: { x: 10, y: 8 } });
  expect(await editor.transcript.evaluate(() => getSelection().toString())).toBe('Selectable');
});
