import { expect, test, vi } from 'vitest';
import { call } from '../fake/server';
import { startEditor } from './driver';

test('the working folder is named, and can be chosen', async () => {
  const where = call('Bash', { command: 'pwd' });
  const editor = await startEditor({
    files: { 'both.code-workspace': { folders: [{ path: 'one' }, { path: 'two' }] }, 'one/a.txt': '', 'two/b.txt': '' },
    script: [where, 'There.'],
  });
  const { page } = editor;
  const titled = (name) => editor.panel.getByText(`Working folder: ${name}`).waitFor();
  // Now and then code-server opens a workspace file without its folders.
  await vi.waitFor(async () => {
    await page.goto(editor.server.urlOf('', { workspace: editor.at('both.code-workspace') }).replace('folder=&', ''));
    await page.getByRole('treeitem', { name: 'b.txt' }).waitFor({ timeout: 20_000 });
  }, 90_000);
  await editor.ready();
  await editor.openChat();
  await titled('one');
  await editor.command('Redline: Choose Working Folder');
  await Promise.all([page.waitForEvent('load'), editor.pick('two')]);
  await editor.ready();
  await editor.openChat();
  await titled('two');
  await editor.send('Where?');
  await editor.sees('There.');
  expect(editor.fake.resultOf(where).text).toBe(editor.at('two'));
});
