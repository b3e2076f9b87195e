import { expect, test } from 'vitest';
import { call, say, think } from '../fake/server';
import { eventually, startEditor } from './driver';

const BROKEN = '// Arithmetic.\nexports.sum = function (a, b) {\n  return a - b;\n};\n';
const FIXED = BROKEN.replace('a - b', 'a + b');
const files = {
  'sum.js': BROKEN,
  'check.js': "require('node:assert').equal(require('./sum').sum(2, 3), 5);\nconsole.log('the sum test passed');\n",
};

async function upToTheReview(lastWords) {
  const search = call('Grep', { pattern: 'sum' });
  const check = call('Bash', { command: 'node check.js' });
  const editor = await startEditor({
    files,
    script: [
      [think('Look first.'), say('Looking at **sum**.'), search, call('Read', { file_path: 'sum.js' })],
      call('Edit', { file_path: 'sum.js', old_string: 'a - b', new_string: 'a + b' }),
      check,
      lastWords,
    ],
  });
  await editor.openFile('sum.js');
  await editor.selectLines(2, 4);
  await editor.contextMenu('Ask About Selection');
  await editor.messageFocused();
  await editor.type('fix this');
  await editor.press('Enter');

  await editor.sees('Run this command?');
  expect(editor.fake.newest(0)).toContain(
    '<ide_selection path="sum.js" lines="2-4">\nexports.sum = function (a, b) {\n  return a - b;\n};\n</ide_selection>',
  );
  expect(editor.fake.newest(0)).toMatch(/fix this$/);
  expect(editor.fake.resultOf(search).text).toContain('check.js');
  const card = editor.panel.getByRole('region', { name: 'Change to sum.js' });
  expect(await card.locator('del').innerText()).toContain('return a - b;');
  expect(await card.locator('ins').innerText()).toContain('return a + b;');
  expect(editor.read('sum.js')).toBe(BROKEN);
  expect(await editor.editorText()).toBe(BROKEN);
  return { ...editor, check };
}

test('ask about a selection, accept the edit, allow the test, and find it all after a reload', async () => {
  const editor = await upToTheReview('The sign was wrong.');
  await editor.button('Accept all').click();
  await eventually(() => expect(editor.read('sum.js')).toBe(FIXED));
  await eventually(async () => expect(await editor.editorText()).toBe(FIXED));
  expect(editor.fake.resultOf(editor.check)).toBeUndefined();

  await editor.button('Allow').click();
  await editor.sees('The sign was wrong.');
  expect(editor.fake.resultOf(editor.check)).toMatchObject({ isError: false, text: 'the sum test passed' });

  await editor.reload();
  for (const text of ['fix this', 'node check.js', 'The sign was wrong.']) await editor.sees(text);
  editor.fake.script('You are welcome.');
  await editor.send('thanks');
  await editor.sees('You are welcome.');
  expect(editor.fake.whole()).toContain('the sum test passed');
});

test('rejecting the edit leaves the file alone, and the test does not run', async () => {
  const editor = await upToTheReview('I left it as it was.');
  await editor.button('Reject all').click();
  await editor.sees('I left it as it was.');
  expect(editor.fake.resultOf(editor.check)).toMatchObject({ isError: true, text: expect.stringContaining('Not run') });
  expect(editor.fake.newest()).toContain('The user rejected (not applied): sum.js');
  expect(editor.read('sum.js')).toBe(BROKEN);
  expect(await editor.editorText()).toBe(BROKEN);
  await editor.button('Accept all').waitFor({ state: 'hidden' });
});
