// What only a whole window shows: a tab that outlives a reload, and the panel under its real content policy.
import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually, startEditor } from './driver';

test("a diff outlives a reload, its title bar's buttons decide, and the panel's highlighter loads", async () => {
  const editor = await startEditor({
    files: { 'a.txt': 'one\ntwo\nthree\n' },
    script: [
      call('Read', { file_path: 'a.txt' }),
      call('Edit', { file_path: 'a.txt', old_string: 'two', new_string: 'second' }),
      call('Write', { file_path: 'b.txt', content: 'new\n' }),
      '```js\nconst one = 1;\n```',
    ],
  });
  const { page, panel } = editor;
  const titleButton = (name) => page.locator('.editor-actions').getByRole('button', { name });
  await editor.openChat();
  await editor.send('Go.');
  await panel.locator('.hljs-keyword').waitFor();
  await page.locator('.statusbar', { hasText: 'Redline: 2 files to review' }).waitFor();
  await editor.button('Open diff').first().click();
  await titleButton('Accept File').waitFor();
  await editor.goToLine(2);
  await editor.type('my ');
  await eventually(async () => expect(await panel.locator('ins').first().innerText()).toBe('my second'));

  await editor.reload();
  await page.locator('.review-widget', { hasText: 'Hunk 1 of 1' }).waitFor();
  await eventually(async () => expect(await editor.editorText()).toContain('my second'));
  await titleButton('Accept File').click();
  await eventually(() => expect(editor.read('a.txt')).toBe('one\nmy second\nthree\n'));
  await page.locator('.tab', { hasText: 'pending change' }).waitFor({ state: 'hidden' });

  await editor.button('Review all in the editor').click();
  await eventually(async () => expect(await editor.editorText()).toContain('new'));
  await titleButton('Reject Shown Files').click();
  await page.locator('.tab', { hasText: 'pending changes' }).waitFor({ state: 'hidden' });
  expect(editor.exists('b.txt')).toBe(false);
});
