import { expect, test } from 'vitest';
import { eventually, startEditor } from './driver';

test('the driver edits, restyles, trusts and reloads a window, and leaves no process behind', async () => {
  const editor = await startEditor({ files: { 'notes/a.txt': 'one\ntwo\nthree\nfour\n' }, trusted: false });
  await editor.openFile('notes/a.txt');
  await editor.selectLines(2, 3);
  await editor.contextMenu('Cut');
  await eventually(async () => expect(await editor.editorText()).toBe('one\n\nfour\n'));
  await editor.type('middle');
  await editor.command('File: Save');
  await eventually(() => expect(editor.read('notes/a.txt')).toBe('one\nmiddle\nfour\n'));

  await editor.setTheme('light');
  await editor.setTheme('highContrast');
  await editor.trust();
  await editor.reload();
  await editor.page.locator('.tab', { hasText: 'a.txt' }).waitFor();

  await editor.close();
  await eventually(() => expect(() => process.kill(-editor.server.pid, 0)).toThrow('ESRCH'));
});
