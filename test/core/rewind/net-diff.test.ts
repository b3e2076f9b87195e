import fs from 'node:fs';
import { expect, test } from 'vitest';
import { eventually } from '../../support/agent';
import { bash, edit, write } from '../../support/tools';
import { pausing, startRewind, TEN } from './support';

const applied = { stage: 'applied' };

test('edits and commands fold into one diff from the start of the turn, with Undo by hunk', async () => {
  const { run, shown, changes, decide, read, news } = await startRewind({
    'a.txt': TEN,
    'b.txt': 'b\n',
    'c.txt': 'c\n',
  });
  await run(
    edit('a.txt', 'b', 'draft'),
    bash('sed -i "s/draft/B/;s/i/I/" a.txt; rm b.txt; echo 1 > passing.txt; echo 2 > c.txt'),
    bash('rm passing.txt; echo c > c.txt'),
    write('d.txt', 'd\n'),
  );
  expect(shown()).toEqual(['create d.txt', 'delete b.txt', 'edit a.txt']);
  expect(changes('applied').find(({ label }) => label === 'a.txt').hunks).toMatchObject([
    { removed: ['b'], added: ['B'] },
    { removed: ['i'], added: ['I'] },
  ]);
  await decide('reject', 'a.txt', { ...applied, hunk: 1 });
  await decide('reject', 'b.txt', applied);
  expect([read('a.txt'), read('b.txt')]).toEqual([TEN.replace('b', 'B'), 'b\n']);
  expect(await news()).toContain('The user undid');
  expect([shown(), read('d.txt')]).toEqual([[], 'd\n']);
});

test('it shows after Stop', async () => {
  const redline = await startRewind({ 'a.txt': 'a\n' });
  const slow = pausing(redline, 'echo half > a.txt');
  const turn = redline.turn(bash(slow.command));
  await eventually(slow.hasPaused);
  await redline.handle({ type: 'stop' });
  await turn;
  expect(redline.shown()).toEqual(['edit a.txt']);
});

test('it comes back after a restart as it was left, and its texts are not in the log', async () => {
  const files = { 'a.txt': TEN, 'b.txt': 'b\n', 'c.txt': `c\n${'long and unchanged\n'.repeat(5000)}` };
  const { run, decide, reopen, changes, agent, conversation } = await startRewind(files);
  await run(bash("sed -i 's/^[abcj]$/X/' *.txt"));
  await decide('accept', 'b.txt', applied);
  await decide('accept', 'a.txt', { ...applied, hunk: 0 });
  const left = changes('applied');
  expect(left).toHaveLength(2);
  expect((await reopen()).changes('applied')).toEqual(left);
  expect(fs.readFileSync(agent.store.log(conversation.id).file, 'utf8')).not.toContain('long and unchanged');
});

test('a change on trial outlasts the turn, and takes in what the agent then does to its file', async () => {
  const { run, handle, changes, turn, decide, read } = await startRewind({ 'a.txt': TEN }, { mode: 'default' });
  await run(edit('a.txt', 'a', 'tried'));
  await handle({ type: 'tryChanges', files: changes() });
  await run(bash('sed -i s/j/J/ a.txt'));
  await turn();
  expect(changes('applied')).toMatchObject([{ onTrial: true, added: 2 }]);
  await decide('reject', 'a.txt', applied);
  expect(read('a.txt')).toBe(TEN);
});

test('Undo gives back bytes and run bit, and what it could not is only named', async () => {
  const image = Buffer.from([0, 255, 200]);
  const { at, run, shown, notices, decide, bytes } = await startRewind({
    image,
    other: image,
    'run.sh': '\ufeffa\r\n',
  });
  fs.chmodSync(at('run.sh'), 0o755);
  await run(bash('rm image run.sh; echo text > other; ln -s other link'));
  expect(shown()).toEqual(['delete image', 'delete run.sh']);
  expect(notices()).toEqual([expect.stringContaining('not shown as a diff: other, link')]);
  await decide('reject', undefined, applied);
  expect([bytes('image'), bytes('run.sh').toString()]).toEqual([image, '\ufeffa\r\n']);
  expect(fs.statSync(at('run.sh')).mode & 0o100).toBe(0o100);
});

test('Keep all leaves the files, and a rewind still reaches them after an Undo', async () => {
  const { run, decide, shown, rewind, undoRewind, tree } = await startRewind({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  await run(bash('echo A > a.txt; echo B > b.txt'));
  await decide('reject', 'a.txt', applied);
  await decide('accept', undefined, applied);
  expect([shown(), tree()]).toEqual([[], { 'a.txt': 'a\n', 'b.txt': 'B\n' }]);
  await rewind();
  expect(tree()).toEqual({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  await undoRewind();
  expect([shown(), tree()]).toEqual([[], { 'a.txt': 'a\n', 'b.txt': 'B\n' }]);
});
