import fs from 'node:fs';
import { expect, test } from 'vitest';
import { edit, move, read, remove, startTools, write } from '../../support/tools';
import { LINES, startWithTwoHunks } from './two-hunks';

test('edits fold into one change, and an edit that is taken back leaves none', async () => {
  const { run, last, changes, tree } = await startWithTwoHunks();
  await run(write('new', 'a\n'), edit('new', 'a', 'b'), write('gone', 'x'), remove('gone'));
  expect(changes()).toMatchObject([
    { label: 'f', kind: 'edit', added: 2, removed: 2 },
    { label: 'new', kind: 'create', hunks: [{ added: ['b'] }] },
  ]);
  expect(await last(edit('f', 'ONE', 'one'), edit('f', 'FIVE', 'five'))).toContain('nothing is pending');
  expect(changes()).toMatchObject([{ label: 'new' }]);
  expect(tree()).toEqual({ f: LINES });
});

const start = { a: 'A', b: 'B', c: 'C' };
test.each([
  ['a chain', () => [move('a', 'x'), move('x', 'y')], ['move y'], { y: 'A', b: 'B', c: 'C' }],
  ['there and back', () => [move('a', 'x'), move('x', 'a')], [], start],
  ['a move, then a deletion', () => [move('a', 'x'), remove('x')], ['delete a'], { b: 'B', c: 'C' }],
  [
    'a new file at the old path',
    () => [move('a', 'x'), write('a', 'N')],
    ['create x', 'edit a'],
    { ...start, a: 'N', x: 'A' },
  ],
  ['a move onto a deleted file', () => [remove('b'), move('a', 'b')], ['delete a', 'edit b'], { b: 'A', c: 'C' }],
  ['a swap', () => [move('a', 'x'), move('b', 'a'), move('x', 'b')], ['edit a', 'edit b'], { a: 'B', b: 'A', c: 'C' }],
  [
    'a move into a vacated place',
    () => [move('a', 'x'), move('b', 'a'), remove('x')],
    ['delete b', 'edit a'],
    { a: 'B', c: 'C' },
  ],
])('moves: %s', async (_, calls, shown, expected) => {
  const { run, changes, decide, tree } = await startTools(start);
  await run(...calls());
  expect(
    changes()
      .map(({ kind, label }) => `${kind} ${label}`)
      .sort(),
  ).toEqual(shown);
  expect(tree()).toEqual(start);
  await decide('accept');
  expect([tree(), changes()]).toEqual([expected, []]);
});

test('a binary file moves, and comes back from a deletion, byte for byte', async () => {
  const every = Buffer.from([...Array(256).keys()]);
  const { run, last, changes, decide, handle, bytes, exists } = await startTools({ a: every, text: 'é' });
  await run(move('a', 'b'));
  expect(changes()).toMatchObject([{ kind: 'move', binary: true, hunks: [] }]);
  expect(await last(move('text', 'a'))).toContain('another kind');
  await decide('accept');
  await run(remove('b'));
  await handle({ type: 'tryChanges', files: changes() });
  expect([exists('a'), exists('b')]).toEqual([false, false]);
  await decide('reject', 'b', { stage: 'applied' });
  expect(bytes('b')).toEqual(every);
});

test('the model hears which hunk was kept, which refused, and why', async () => {
  const { decide, tree, news, changes } = await startWithTwoHunks();
  await decide('accept', 'f', { hunk: 1 });
  await decide('reject', 'f', { hunk: 0, reason: 'Too loud.' });
  expect([tree().f, changes()]).toEqual([LINES.replace('five', 'FIVE'), []]);
  expect(await news()).toContain(
    'The user accepted (now on disk): this hunk of f\n@@ line 5\n-five\n+FIVE\n' +
      'The user rejected (not applied): this hunk of f\n@@ line 1\n-one\n+ONE\nTheir reason: Too loud.',
  );
  expect(await news()).not.toContain('The user');
});

test('a decision on a revision that is no longer current is refused', async () => {
  const { changes, run, handle, tree, notices } = await startWithTwoHunks();
  const files = changes();
  await run(edit('f', 'three', 'unseen'));
  for (const verdict of ['accept', 'reject']) await handle({ type: 'decide', stage: 'pending', verdict, files });
  expect(notices()).toEqual(Array(2).fill(expect.stringContaining('Look at it again')));
  expect([tree().f, changes().length]).toEqual([LINES, 1]);
});

test("the user's alteration is what gets written, with the file's line ends, and the model is told", async () => {
  const { run, changes, conversation, decide, tree, news } = await startTools({ f: 'a\r\nb\nc\r\n' });
  await run(read('f'), edit('f', 'c', 'theirs'));
  const [shown] = changes();
  conversation.review.alter(shown.path, { basis: 'a\nb\ntheirs\n', text: 'a\nb\nmine\n' });
  await decide('accept');
  expect(tree().f).toBe('a\r\nb\nmine\r\n');
  expect(await news()).toContain('altered your staged version of f:\n@@ line 3\n-theirs\n+mine\n');
});

test.each(['pending', 'applied'])('Reject all leaves no trace of %s changes', async (stage) => {
  const files = { edited: 'a\r\nb', 'old/moved': 'm', 'bin/deleted': 'd' };
  const { run, at, decide, handle, changes, tree } = await startTools(files);
  fs.chmodSync(at('bin/deleted'), 0o755);
  await run(
    read('edited'),
    edit('edited', 'b', 'c'),
    move('old/moved', 'new/moved'),
    remove('bin/deleted'),
    write('x/y/z', ''),
  );
  if (stage === 'applied') {
    await handle({ type: 'tryChanges', files: changes() });
    expect(tree()).toEqual({ edited: 'a\r\nc', 'new/moved': 'm', 'x/y/z': '' });
  }
  await decide('reject', undefined, { stage });
  expect([tree(), changes(), changes('applied')]).toEqual([files, [], []]);
  expect(fs.statSync(at('bin/deleted')).mode & 0o777).toBe(0o755);
});

test('a change on trial is undone and kept by hunk', async () => {
  const { handle, changes, decide, tree, news } = await startWithTwoHunks();
  await handle({ type: 'tryChanges', files: changes() });
  expect(changes('applied')).toMatchObject([{ onTrial: true, hunks: [{ added: ['ONE'] }, { added: ['FIVE'] }] }]);
  await decide('reject', 'f', { stage: 'applied', hunk: 0 });
  await decide('accept', 'f', { stage: 'applied' });
  expect([tree().f, changes('applied')]).toEqual([LINES.replace('five', 'FIVE'), []]);
  expect(await news()).toMatch(
    /trying out.*: f\nThe user undid: this hunk of f\n@@ line 1\n-one\n\+ONE\nThe user kept: f/,
  );
});

test('undoing two trials keeps what the user typed between them', async () => {
  const redline = await startWithTwoHunks();
  await redline.handle({ type: 'tryChanges', files: redline.changes() });
  redline.write('f', redline.read('f').replace('three', 'mine'));
  await redline.run(edit('f', 'ONE', 'One'));
  await redline.handle({ type: 'tryChanges', files: redline.changes() });
  await redline.decide('reject', 'f', { stage: 'applied' });
  expect(redline.read('f')).toBe(LINES.replace('three', 'mine'));
});

test('Accept all passes over a protected file', async () => {
  const { run, decide, tree } = await startTools();
  await run(write('.vscode/tasks.json', '{}'), write('a', 'a'));
  await decide('accept');
  expect(tree()).toEqual({ a: 'a' });
  await decide('accept', '.vscode/tasks.json');
  expect(tree()).toEqual({ a: 'a', '.vscode/tasks.json': '{}' });
});
