// A file that has moved on disk is one change, whichever way it moved.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { call } from '../../fake/server';
import { bash, edit, move, write } from '../../support/tools';
import { startRewind, TEN } from './support';

const applied = { stage: 'applied' };
const manual = { mode: 'default' };
const start = { 'old/a': TEN };
const tryAll = ({ handle, changes }) => handle({ type: 'tryChanges', files: changes() });

test.each([
  ['Move', () => [move('old/a', 'new/b')]],
  ['a chain with edits', () => [edit('old/a', 'a', 'A'), move('old/a', 'x'), edit('x', 'j', 'J'), move('x', 'new/b')]],
  ['mv', () => [bash('mkdir new; mv old/a new/b')]],
  ['mv of a folder, then Move', () => [bash('mv old new'), move('new/a', 'new/b')]],
])('an applied move is shown and undone as one: %s', async (_, calls) => {
  const { run, reopen, tree } = await startRewind(start);
  await run(...calls());
  const { changes, decide, shown } = await reopen();
  expect(changes('applied')).toMatchObject([{ kind: 'move', label: 'new/b', movedFromLabel: 'old/a' }]);
  await decide('reject', 'new/b', applied);
  expect([tree(), shown()]).toEqual([start, []]);
});

test('a kept move stays decided, and so does a hunk of one', async () => {
  const { run, decide, reopen, tree } = await startRewind({ a: TEN, c: 'c' });
  await run(move('a', 'b'), bash('sed -i "s/a/A/;s/j/J/" b'), move('c', 'd'));
  await decide('accept', 'd', applied);
  await decide('reject', 'b', { ...applied, hunk: 0 });
  expect((await reopen()).changes('applied')).toMatchObject([{ kind: 'move', label: 'b', hunks: [{ added: ['J'] }] }]);
  expect(tree()).toEqual({ b: TEN.replace('j', 'J'), d: 'c' });
});

test('files with the same text keep their own origins, and empty ones are not taken for each other', async () => {
  const { run, changes } = await startRewind({ 'p/x': 'same', 'p/y': 'same', gone: '' });
  await run(bash('mkdir q r; mv p/y q; mv p/x r; rm gone; touch made'));
  expect(Object.fromEntries(changes('applied').map((each) => [each.label, each.movedFromLabel ?? each.kind]))).toEqual({
    'q/y': 'p/y',
    'r/x': 'p/x',
    gone: 'delete',
    made: 'create',
  });
});

test('a command that alters a file whose move was accepted does not make it a creation', async () => {
  const redline = await startRewind(start, manual);
  const turn = redline.turn([edit('old/a', 'a', 'A'), move('old/a', 'b')], bash('echo more >> b'));
  await redline.answer('allow');
  await turn;
  expect(redline.shown()).toEqual(['move b']);
  await redline.decide('reject', 'b', applied);
  expect(redline.tree()).toEqual(start);
});

test('a tried move stays one through further trials and commands, and Reject keeps what the user typed', async () => {
  const redline = await startRewind(start, manual);
  await redline.run(move('old/a', 'b'));
  await tryAll(redline);
  expect(redline.shown()).toEqual(['move b']);
  redline.write('b', TEN.replace('e', 'mine'));
  await redline.run(edit('b', 'a', 'A'), move('b', 'c'));
  await tryAll(redline);
  expect(redline.shown()).toEqual(['move c']);
  await redline.run(bash('sed -i s/j/J/ c'), bash('mv c d'));
  await redline.turn();
  expect(redline.changes('applied')).toMatchObject([{ label: 'd', movedFromLabel: 'old/a', onTrial: true, added: 2 }]);
  await redline.decide('reject', 'd', applied);
  expect(redline.tree()).toEqual({ 'old/a': TEN.replace('e', 'mine') });
  expect(await redline.news()).toContain('The user undid: the move of old/a to d');
});

test('undoing a move does not overwrite a new file at the old path', async () => {
  const redline = await startRewind({ a: 'moved' });
  await redline.run(move('a', 'b'));
  redline.write('a', 'mine');
  await redline.decide('reject', 'b', applied);
  expect([redline.tree(), redline.shown()]).toEqual([{ a: 'mine', b: 'moved' }, ['move b']]);
});

test('the undo tool takes a move back as one, and never half of it', async () => {
  const redline = await startRewind(start);
  await redline.run(move('old/a', 'b'));
  await redline.handle({ type: 'setMode', mode: 'default' });
  expect(await redline.last(call('UndoFileChanges', { path: 'b' }))).toContain('moved from old/a');
  expect(redline.shown('pending')).toEqual([]);
  await redline.run(call('UndoFileChanges', {}));
  expect(redline.shown('pending')).toEqual(['move old/a']);
});

test.each([
  ['Reject after Try it', manual, (redline) => redline.decide('reject', undefined, applied)],
  ['Undo', {}, (redline) => redline.decide('reject', undefined, applied)],
  ['a rewind', {}, (redline) => redline.rewind()],
  ['the undo tool', {}, (redline) => redline.run(call('UndoFileChanges', {}))],
])('%s removes the folders that a new file brought, and leaves one that was there empty', async (_, options, back) => {
  const redline = await startRewind({ a: 'a' }, options);
  for (const folder of ['kept/empty', 'target']) fs.mkdirSync(redline.at(folder), { recursive: true });
  const names = ['kept/empty/made/x', 'kept/empty/y', 'new/1', 'new/2'];
  await redline.run(...names.map((name) => write(name, name)), move('a', 'target/a'));
  await tryAll(redline);
  await back(redline);
  expect(redline.tree()).toEqual({ a: 'a', 'kept/empty': 'empty folder', target: 'empty folder' });
});

test('so does taking back what a command put there by name', async () => {
  const redline = await startRewind({ a: 'a' });
  for (const folder of ['one', 'two']) fs.mkdirSync(redline.at(folder));
  await redline.run(bash('mv a one/; mkdir two/made; echo x > two/made/x'));
  await redline.rewind();
  expect(redline.tree()).toEqual({ a: 'a', one: 'empty folder', two: 'empty folder' });
});

test('an applied change that collides speaks of no Redo', async () => {
  const redline = await startRewind();
  await redline.run(write('a', 'theirs'));
  redline.write('a', 'mine');
  await redline.conversation.review.refresh();
  await redline.decide('reject', 'a', applied);
  expect(redline.notices()).toEqual([expect.stringMatching(/collides.* Keep it, or take it out by hand\.$/)]);
  expect(redline.read('a')).toBe('mine');
});
