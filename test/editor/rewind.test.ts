import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually, startEditor } from './driver';

const allowing = (...allow) => ({ '.claude/settings.json': { permissions: { allow } } });
const bash = (command) => call('Bash', { command });
const LIST = 'one\ntwo\nthree\nfour\nfive\nsix\n';

test('a rewind takes back a sed and an rm, keeps later typing, and can be undone after a reload', async () => {
  const command = "sed -i 's/one/ONE/;s/three/THREE/' list.txt && rm old.txt";
  const editor = await startEditor({
    files: { 'list.txt': LIST, 'old.txt': 'old\r\n' },
    homeFiles: allowing('Bash'),
    script: [bash(command), 'Tidied.'],
  });
  const { panel, button, message, read, exists } = editor;
  await editor.openChat();
  await editor.send('Tidy up');
  await panel.getByText('Applied: 2 files').waitFor();
  await editor.openFile('list.txt');
  await editor.selectLines(3);
  await editor.type('mine');
  await editor.selectLines(6);
  await editor.type('unsaved');

  await panel.getByText('Tidy up').hover();
  await button('Rewind to here').click();
  const preview = panel.getByRole('region', { name: 'Rewind' });
  await preview.getByText('Your later edit collides at line 3, and stays.').waitFor();
  await preview.getByRole('button', { name: 'old.txt bring back' }).waitFor();
  await preview.getByText(command).waitFor();
  expect(exists('old.txt')).toBe(false);
  await button('Rewind files and conversation').click();
  await eventually(async () => expect(await message.inputValue()).toBe('Tidy up'));
  const kept = LIST.replace('three', 'mine').replace('six', 'unsaved');
  expect([read('list.txt'), read('old.txt')]).toEqual([kept, 'old\r\n']);
  await eventually(async () => expect(await editor.editorText()).toBe(kept));
  expect(await panel.getByText('Tidied.').count()).toBe(0);

  await editor.reload();
  await button('Undo rewind').click();
  await panel.getByText('Tidied.').waitFor();
  expect([read('list.txt'), exists('old.txt')]).toEqual([kept.replace('one', 'ONE'), false]);
  await eventually(async () => expect(await message.inputValue()).toBe(''));
});

test("Esc twice and /rewind offer the messages, and a save during a command is the user's", async () => {
  const editor = await startEditor({
    files: { 'mine.txt': 'old\n' },
    homeFiles: allowing('Bash'),
    script: ['Hello.', bash('echo 1 > made.txt; until grep -q new mine.txt; do sleep 0.05; done'), 'Made.'],
  });
  const { panel, button, message, read, exists } = editor;
  const screen = panel.getByRole('region', { name: 'Rewind' });
  await editor.openChat();
  await editor.send('Hi');
  await panel.getByText('Hello.').first().waitFor();
  await editor.send('Make a file');
  await eventually(() => expect(exists('made.txt')).toBe(true));
  await editor.openFile('mine.txt');
  await editor.selectLines(1);
  await editor.type('new');
  await editor.command('File: Save');
  await panel.getByText('Applied: 1 file').waitFor();

  await editor.send('/rewind');
  await screen.getByRole('button', { name: 'Hi', exact: true }).waitFor();
  await editor.press('Escape');
  await screen.waitFor({ state: 'hidden' });
  await eventually(async () => {
    if (!(await screen.isVisible())) for (const key of ['Escape', 'Escape']) await message.press(key);
    expect(await screen.isVisible()).toBe(true);
  });
  await editor.press('Enter');
  await screen.getByRole('button', { name: 'made.txt delete' }).waitFor();
  await button('Files only').click();
  await button('Undo rewind').waitFor();
  expect([exists('made.txt'), read('mine.txt'), await message.inputValue()]).toEqual([false, 'new\n', '']);
  await panel.getByText('Made.').first().waitFor();
});

test('a red, fix, green loop takes one decision, and ends with one net diff', async () => {
  const fix = (old_string, new_string) => call('Edit', { file_path: 'sum.js', old_string, new_string });
  const runs = [bash('npm test'), bash('npm test'), bash('npm test')];
  const editor = await startEditor({
    files: {
      'package.json': { scripts: { test: 'node check.js' } },
      'sum.js': 'exports.sum = (a, b) => a - b;\n',
      'check.js': "require('assert').equal(require('./sum').sum(2, 3), 5);\n",
    },
    homeFiles: allowing('Bash(npm test)'),
    env: { npm_config_update_notifier: 'false' },
    git: true,
    script: [
      [runs[0], call('Read', { file_path: 'sum.js' })],
      [fix('a - b', 'a * b'), runs[1]],
      [fix('a * b', 'a + b'), runs[2]],
      'Green.',
    ],
  });
  const { panel, button, fake, page } = editor;
  await editor.openChat();
  await editor.send('Make the test pass');
  await button('Apply and keep going for this turn').click();
  await panel.getByText('Applied: 1 file').waitFor();
  expect(runs.map((run) => fake.resultOf(run).isError)).toEqual([true, true, false]);
  expect(editor.read('sum.js')).toBe('exports.sum = (a, b) => a + b;\n');

  await button('Review all in the editor').click();
  const diff = page.locator('.multiDiffEditor');
  await diff
    .getByText(/a\s-\sb/)
    .first()
    .waitFor();
  await diff
    .getByText(/a\s\+\sb/)
    .first()
    .waitFor();
  expect(await diff.getByText(/a\s\*\sb/).count()).toBe(0);
});
