import fs from 'node:fs';
import { expect, test } from 'vitest';
import { call } from '../../fake/server';
import { bash, edit, move, remove, write } from '../../support/tools';
import { startRewind, TEN } from './support';

const undo = (input = {}) => call('UndoFileChanges', input);

test("it stages the exact way back from a command, around the user's edit", async () => {
  const files = { 'a.txt': TEN, 'run.sh': Buffer.from('\ufeffwide\r\n', 'utf16le') };
  const redline = await startRewind(files, { mode: 'default' });
  const { at, run, turn, last, shown, decide, read, exactly } = redline;
  fs.chmodSync(at('run.sh'), 0o755);
  const before = exactly();
  await run(bash('sed -i s/a/A/ a.txt; rm run.sh; echo 1 > new.txt'));
  await turn();
  redline.write('a.txt', `${read('a.txt')}mine\n`);
  expect(await last(undo())).toContain('Staged for review');
  expect(shown('pending')).toEqual(['create run.sh', 'delete new.txt', 'edit a.txt']);
  await decide('accept');
  expect(exactly()).toEqual({ ...before, 'a.txt': `${TEN}mine\n` });
});

test('it counts turns that changed files, and can keep to a path', async () => {
  const { run, last, tree } = await startRewind({ 'a.txt': 'a\n', 'src/b.txt': 'b\n' });
  await run(edit('a.txt', 'a', 'A'), edit('src/b.txt', 'b', 'B'));
  await run(edit('src/b.txt', 'B', 'BB'));
  expect(await last(undo({ turns: 3 }))).toContain('Error: Files were changed in 2 turns');
  expect(await last(undo({ turns: 2, path: 'src' }))).toBe('Applied: src/b.txt');
  expect(tree()).toEqual({ 'a.txt': 'A\n', 'src/b.txt': 'b\n' });
});

test('where the last turn only staged changes, those are what it takes back', async () => {
  const { run, decide, changes, tree } = await startRewind(
    { 'a.txt': TEN, 'b.txt': 'b\n', 'c.txt': 'c\n' },
    { mode: 'default' },
  );
  await run(edit('a.txt', 'a', 'A'), write('kept.txt', 'kept\n'));
  await decide('accept', 'kept.txt');
  await run(edit('a.txt', 'j', 'J'), move('b.txt', 'moved.txt'), remove('c.txt'), write('new.txt', 'new\n'));
  await run(undo());
  expect(changes()).toMatchObject([{ label: 'a.txt', added: 1 }]);
  await decide('accept');
  expect(tree()).toEqual({ 'a.txt': TEN.replace('a', 'A'), 'b.txt': 'b\n', 'c.txt': 'c\n', 'kept.txt': 'kept\n' });
});

test('of the files of one call, only the protected ones need their own click, each for its own reason', async () => {
  const { run, changes, decide } = await startRewind({ 'plain.txt': '', '.vscode/a.json': '' }, { mode: 'default' });
  await run(write('a.txt', 'a'), write('.vscode/tasks.json', '{}'), write('.mcp.json', '{}'));
  for (const { label } of changes()) await decide('accept', label);
  await run(undo(), move('plain.txt', '.vscode/launch.json'), move('.vscode/a.json', 'a.json'));
  expect(Object.fromEntries(changes().map(({ label, ownClickReason }) => [label, ownClickReason]))).toEqual({
    'a.txt': undefined,
    '.vscode/tasks.json': expect.stringContaining('tasks.json'),
    '.mcp.json': expect.stringContaining('.mcp.json'),
    '.vscode/launch.json': expect.stringContaining('launch.json'),
    'a.json': expect.stringContaining('.vscode/a.json'),
  });
});

test('it says what it leaves', async () => {
  const redline = await startRewind({ 'a.txt': TEN });
  await redline.run(bash('sed -i s/c/C/ a.txt; ln -s a.txt link'));
  redline.write('a.txt', TEN.replace('c', 'mine'));
  expect(await redline.last(undo())).toMatch(/nothing to take back\.\na\.txt.*line 3.*\nlink was left/);
  expect(redline.read('a.txt')).toBe(TEN.replace('c', 'mine'));
});

test('neither it nor the net diff writes through a folder that has become a link', async () => {
  const { run, shown, exists } = await startRewind({ 'src/a.txt': 'a\n', '../outside/b.txt': 'b\n' });
  await run(bash('rm -r src; ln -s ../outside src'));
  expect(shown()).toEqual([]);
  await run(undo());
  expect([shown('pending'), exists('../outside/a.txt')]).toEqual([[], false]);
});
