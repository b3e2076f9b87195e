// The files, the branch and the process do not stand still while a change waits.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { NO_EDITOR } from '../../../src/workspace/editor';
import { edit, move, read, remove, startTools, write } from '../../support/tools';
import { LINES, startWithTwoHunks } from './two-hunks';

const COLLIDING = LINES.replace('one', 'mine');

test("the user's change elsewhere is merged, and does not void the click", async () => {
  const redline = await startWithTwoHunks();
  redline.write('f', LINES.replace('three', 'my\nlines'));
  await redline.decide('accept');
  expect(redline.read('f')).toBe('ONE\ntwo\nmy\nlines\nfour\nFIVE\n');
});

test.each(['drop', 'redo'])('a colliding hunk stays stale through Accept, until %s', async (action) => {
  const { save, changes, decide, tree, handle, fake, idle, news } = await startWithTwoHunks();
  await save(COLLIDING);
  await decide('accept');
  expect(changes()).toMatchObject([{ hunks: [], stale: [{ line: 1, current: ['mine'], proposed: ['ONE'] }] }]);
  if (action === 'redo') fake.script('Done.');
  await handle({ type: 'settleStale', stage: 'pending', file: changes()[0], index: 0, action });
  await idle();
  const heard = action === 'redo' ? fake.newest() : await news();
  expect(heard).toMatch(/f \(but for 1 hunk that collided.*was dropped:\n@@ line 1\n-one\n\+ONE/s);
  expect(heard.includes('Redo the change to f')).toBe(action === 'redo');
  expect([tree().f, changes()]).toEqual([COLLIDING.replace('five', 'FIVE'), []]);
});

test('a later edit settles the stale hunk that it rewrites, and no other', async () => {
  const { save, changes, run, decide, tree } = await startWithTwoHunks();
  await save(COLLIDING);
  await run(edit('f', 'three', 'THREE'));
  expect(changes()[0].stale).toHaveLength(1);
  await run(edit('f', 'mine', 'MINE'));
  await decide('accept');
  expect([tree().f, changes()]).toEqual(['MINE\ntwo\nTHREE\nfour\nFIVE\n', []]);
});

test("no creation, deletion or move takes the user's newer file", async () => {
  const redline = await startTools({ deleted: 'old', from: 'old', edited: 'old' });
  await redline.run(
    write('created', 'new'),
    remove('deleted'),
    move('from', 'to'),
    read('edited'),
    write('edited', 'new'),
  );
  for (const name of ['created', 'deleted', 'to']) redline.write(name, 'mine');
  fs.rmSync(redline.at('edited'));
  // The first click is on an outdated picture, the second on the collision itself.
  await redline.decide('accept');
  await redline.decide('accept');
  expect(redline.tree()).toEqual({ created: 'mine', deleted: 'mine', to: 'mine', from: 'old' });
  expect(redline.notices()).toHaveLength(8);
});

test("a move carries the user's later edit, also when a new file takes the old path", async () => {
  const redline = await startTools({ a: 'old' });
  await redline.run(move('a', 'b'));
  redline.write('a', 'mine');
  await redline.run(write('a', 'new'));
  await redline.decide('accept');
  expect(redline.tree()).toEqual({ a: 'new', b: 'mine' });
});

test("unsaved typing is kept, and the model hears of a formatter's work", async () => {
  let document = { text: LINES.replace('three', 'typed'), dirty: true, lineEnd: '\n' };
  const host = ({ at, write: save }) => ({
    editor: {
      ...NO_EDITOR,
      document: (path) => (path === at('f') ? document : undefined),
      encoding: () => 'utf8',
      async replace(_, text) {
        document = { ...document, text: text.replace('ONE', 'ONE;'), dirty: false };
        save('f', document.text);
      },
    },
  });
  const { decide, tree, news } = await startWithTwoHunks({ host });
  await decide('accept');
  expect(tree().f).toBe('ONE;\ntwo\ntyped\nfour\nFIVE\n');
  expect(await news()).toContain('Saving f also changed this:\n@@ line 1\n-ONE\n+ONE;');
});

test('a change names its branch while another is checked out', async () => {
  const { commitAll, git, run, changes, conversation } = await startTools();
  commitAll();
  await run(write('new/file', 'a'));
  for (const [branch, warning] of [
    ['other', 'main'],
    ['main', undefined],
  ]) {
    git('checkout', '-B', branch);
    await conversation.review.refresh();
    expect(changes()[0].otherBranch).toBe(warning);
  }
});

test('two conversations that accept at the same moment lose nothing', async () => {
  const first = await startWithTwoHunks();
  const second = await first.open();
  await second.turn([read('f'), edit('f', 'three', 'THREE')]);
  await Promise.all([first.decide('accept'), second.decide('accept')]);
  // The one that came second was told to look again.
  await Promise.all([first.decide('accept'), second.decide('accept')]);
  expect(first.read('f')).toBe('ONE\ntwo\nTHREE\nfour\nFIVE\n');
});

test('reopening keeps the undecided part and writes nothing', async () => {
  const redline = await startWithTwoHunks();
  await redline.run(write('new', 'n'));
  await redline.decide('accept', 'f', { hunk: 1 });
  await redline.conversation.close();
  redline.write('f', 'mine\ntwo\nthree\nfour\nFIVE\n');
  const reopened = await redline.open(redline.conversation.id);
  expect(reopened.changes()).toMatchObject([{ hunks: [], stale: [{ proposed: ['ONE'] }] }, { kind: 'create' }]);
  expect(redline.tree()).toEqual({ f: 'mine\ntwo\nthree\nfour\nFIVE\n' });
});

test('writes that a crash kept out of the log are recognised, and none is made twice', async () => {
  const redline = await startTools({ f: LINES, moved: 'm', halfMoved: 'h', deleted: 'd' });
  await redline.run(read('f'), write('f', `top\n${LINES}end\n`), write('created', 'c'));
  await redline.run(move('moved', 'to'), move('halfMoved', 'copy'), remove('deleted'));
  await redline.conversation.close();
  for (const [name, text] of Object.entries({ f: `top\n${LINES}`, created: 'c', to: 'm', copy: 'h' }))
    redline.write(name, text);
  for (const name of ['moved', 'deleted']) fs.rmSync(redline.at(name));

  const reopened = await redline.open(redline.conversation.id);
  expect(reopened.changes()).toMatchObject([{ hunks: [{ added: ['end'] }], stale: [] }, { label: 'copy' }]);
  await reopened.decide('accept');
  expect(redline.tree()).toEqual({ f: `top\n${LINES}end\n`, created: 'c', to: 'm', copy: 'h' });
  await reopened.turn();
  expect(redline.fake.newest()).toContain('Your staged change to created is now in the file.');
});
