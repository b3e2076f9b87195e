import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { NO_EDITOR } from '../../../src/workspace/editor';
import { think } from '../../fake/server';
import { eventually } from '../../support/agent';
import { bash, edit, move, remove, write } from '../../support/tools';
import { afterReading, crowd, pausing, startRewind, TEN } from './support';

const texts = (items) => items('user').map((item) => item.text);

async function twoTurns(options = {}) {
  const redline = await startRewind({ 'a.txt': TEN, 'b.txt': 'b\n' }, options);
  for (const [words, call] of [
    ['First.', edit('a.txt', 'a', 'first')],
    ['Second.', edit('a.txt', 'j', 'second')],
  ]) {
    redline.fake.script([think('Plan.'), ...afterReading(call)], [think('Check.'), 'Done.']);
    redline.send(words);
    await redline.idle();
  }
  return redline;
}
const AFTER_FIRST = TEN.replace('a', 'first');
const AFTER_SECOND = AFTER_FIRST.replace('j', 'second');

test('both: the history is cut, the files go back, and cost, mode and model stay', async () => {
  const { rewind, read, items, status, handle, news, fake } = await twoTurns();
  await handle({ type: 'setMode', mode: 'default' });
  await handle({ type: 'setModel', model: 'sonnet' });
  const { costUsd, mode, model } = status();
  expect(costUsd).toBeGreaterThan(0);
  expect(await rewind()).toMatchObject({ text: 'Second.' });
  expect([read('a.txt'), texts(items)]).toEqual([AFTER_FIRST, ['First.']]);
  const rewound = 'Rewound the conversation and 1 file to before "Second."';
  expect(status()).toMatchObject({ costUsd, mode, model, rewound, unfinished: false });
  expect(await news()).not.toContain('took back');
  expect(fake.whole()).not.toContain('Second.');
  expect(status().rewound).toBeNull();
});

test('files: the conversation stays, and the model is told', async () => {
  const { rewind, read, items, news, shown } = await twoTurns();
  await rewind(0, 'files');
  expect([read('a.txt'), texts(items), shown()]).toEqual([TEN, ['First.', 'Second.'], []]);
  expect(await news()).toMatch(/rewound.*"First\.".*gone from: a\.txt/);
});

test('conversation: the model hears which files stayed changed, and a later rewind still covers them', async () => {
  const { rewind, read, news } = await twoTurns();
  await rewind(-1, 'conversation');
  expect(read('a.txt')).toBe(AFTER_SECOND);
  expect(await news()).toMatch(/still hold changes.*a\.txt/);
  await rewind(0);
  expect(read('a.txt')).toBe(TEN);
  expect(await news()).not.toContain('still hold changes');
});

test.each(['both', 'files', 'conversation'])('a rewind of %s is undone whole, also after a restart', async (scope) => {
  const { conversation, rewind, reopen, read, fake } = await twoTurns();
  const before = structuredClone(conversation.view.snapshot());
  await rewind(0, scope);
  const reopened = await reopen();
  await reopened.undoRewind();
  expect(read('a.txt')).toBe(AFTER_SECOND);
  expect(reopened.conversation.view.snapshot()).toEqual(before);
  await reopened.turn();
  expect(fake.newest()).not.toMatch(/took back|rewound/);
  expect(reopened.notices()).toEqual([]);
});

test('two rewinds are undone one after the other', async () => {
  const { rewind, undoRewind, read, status } = await twoTurns();
  await rewind();
  await rewind();
  await undoRewind();
  expect(read('a.txt')).toBe(AFTER_FIRST);
  await undoRewind();
  expect([read('a.txt'), status().rewound]).toEqual([AFTER_SECOND, null]);
  await expect(undoRewind()).rejects.toThrow('no rewind');
});

test("the user's later edits are kept, and collisions are named and left alone", async () => {
  const redline = await startRewind({ 'a.txt': TEN, 'gone.txt': 'x\n' });
  const { run, read, preview, rewind, tree, notices, news } = redline;
  await run(bash('sed -i "s/b/B/;s/h/H/" a.txt; echo y >> gone.txt'), write('new.txt', 'new\n'));
  redline.write('a.txt', `top\n${read('a.txt').replace('H', 'mine').replace('e', 'E')}`);
  redline.write('new.txt', 'new\nand mine\n');
  fs.rmSync(redline.at('gone.txt'));
  expect((await preview()).files).toMatchObject([
    { label: 'a.txt', action: 'revert', line: 9, left: expect.stringContaining('line 9') },
    { label: 'gone.txt', action: undefined, left: expect.stringContaining('deleted since') },
    { label: 'new.txt', action: undefined, left: expect.stringContaining('changed since') },
  ]);
  await rewind();
  expect(tree()).toEqual({
    'a.txt': `top\n${TEN.replace('h', 'mine').replace('e', 'E')}`,
    'new.txt': 'new\nand mine\n',
  });
  expect(notices()).toEqual([expect.stringContaining('a.txt: Your later edit collides at line 9')]);
  expect(await news()).toMatch(/still hold changes.*gone\.txt, a\.txt, new\.txt/);
});

test('unsaved typing survives, whether it came before the edit or after', async () => {
  let typed = TEN.replace('c', 'before');
  const editor = {
    ...NO_EDITOR,
    encoding: () => 'utf8',
    document: (file) => (typed && file.endsWith('a.txt') ? { text: typed, dirty: true, lineEnd: '\n' } : undefined),
    async replace(file, text) {
      fs.writeFileSync(file, text);
      typed = undefined;
    },
  };
  const { run, read, rewind } = await startRewind({ 'a.txt': TEN }, { host: { editor } });
  await run(edit('a.txt', 'j', 'agent'));
  typed = read('a.txt').replace('h', 'later');
  await rewind();
  expect(read('a.txt')).toBe(TEN.replace('c', 'before').replace('h', 'later'));
});

test('accepted edits go back, in ignored files and outside the workspace too', async () => {
  const files = {
    '.gitignore': 'local.txt\n',
    'local.txt': 'a\n',
    'old.txt': 'b\n',
    'c.txt': 'c\n',
    '../out/d.txt': 'd\n',
  };
  const { run, decide, rewind, exactly, read, shown } = await startRewind(files, { mode: 'default' });
  const before = exactly();
  await run(edit('local.txt', 'a', 'A'), move('old.txt', 'x/new.txt'), remove('c.txt'), edit('../out/d.txt', 'd', 'D'));
  await decide('accept', undefined, { all: false });
  expect([read('../out/d.txt'), read('local.txt'), shown()]).toEqual(['D\n', 'A\n', []]);
  await rewind();
  expect([exactly(), read('../out/d.txt')]).toEqual([before, 'd\n']);
});

test.each([
  ['both', 1],
  ['files', 1],
  ['conversation', 2],
])('pending changes go with the files in a rewind of %s', async (scope, hunks) => {
  const { rewind, preview, shown, changes, undoRewind, read } = await twoTurns({ mode: 'default' });
  expect(await preview()).toMatchObject({ files: [], pending: ['a.txt'] });
  await rewind(-1, scope);
  expect([shown('pending'), changes()[0].hunks.length]).toEqual([['edit a.txt'], hunks]);
  await undoRewind();
  expect([changes()[0].hunks.length, read('a.txt')]).toEqual([2, TEN]);
});

test('what was pending then, and accepted since, is pending again', async () => {
  const { decide, rewind, read } = await twoTurns({ mode: 'default' });
  await decide('accept');
  await rewind();
  expect(read('a.txt')).toBe(TEN);
  await decide('accept');
  expect(read('a.txt')).toBe(AFTER_FIRST);
});

test('a message sent in mid-turn can be gone back to, but not while the turn runs', async () => {
  const redline = await startRewind({ 'a.txt': 'a\n' });
  const slow = pausing(redline, 'echo 1 > a.txt');
  const turn = redline.turn([think('Run.'), bash(slow.command)], [think('Edit.'), edit('a.txt', '1', '2')]);
  await eventually(slow.hasPaused);
  await expect(redline.rewind()).rejects.toThrow('Stop the turn');
  redline.send('Also this.');
  slow.release();
  await turn;
  await redline.rewind();
  expect([redline.read('a.txt'), redline.status().queue]).toEqual(['1\n', []]);
  await redline.turn();
  expect(redline.fake.whole()).not.toContain('Also this.');
});

test('a rewind goes back past a compaction', async () => {
  const { fake, handle, idle, rewind, news, read } = await twoTurns();
  fake.script('A summary.');
  await handle({ type: 'compact' });
  await idle();
  await rewind();
  await news();
  expect([read('a.txt'), fake.whole().includes('A summary.')]).toEqual([AFTER_FIRST, false]);
});

test('a file that cannot be written, or whose checkpoint is lost, holds up no other', async () => {
  const { run, at, home, rewind, tree, notices } = await startRewind({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  await run(edit('a.txt', 'a', 'A'));
  fs.rmSync(path.join(home, '.redline/checkpoints'), { recursive: true });
  await run(edit('b.txt', 'b', 'B'), write('c.txt', 'c\n'));
  fs.chmodSync(at('b.txt'), 0o444);
  await rewind(0);
  expect(tree()).toEqual({ 'a.txt': 'A\n', 'b.txt': 'B\n' });
  expect(notices()).toEqual([expect.stringMatching(/a\.txt: Its checkpoint cannot be read.*b\.txt is read-only/)]);
});

test('a packed checkpoint survives a restart', async () => {
  const { run, reopen, exactly } = await startRewind(crowd());
  const before = exactly();
  await run(bash('rm -r crowd'));
  await (await reopen()).rewind();
  expect(exactly()).toEqual(before);
});

test("whoever changes which lines in whatever order, a rewind takes out the agent's and no others", async () => {
  const original = Array.from({ length: 12 }, (_, n) => `line ${n};\n\n`).join('');
  const steps = fc.uniqueArray(fc.tuple(fc.nat(11), fc.constantFrom('user', 'edit', 'sed')), {
    selector: ([n]) => n,
    minLength: 2,
    maxLength: 6,
  });
  const redline = await startRewind();
  let round = 0;
  const check = async (plan, from) => {
    const name = `${round++}.txt`;
    redline.write(name, original);
    await redline.turn();
    const back = Math.min(from, plan.length - 1);
    const start = redline.items('user').length + back;
    let expected = original;
    for (const [index, [n, who]] of plan.entries()) {
      const [old, next] = [`line ${n};`, `${who} ${n};`];
      if (who === 'user') redline.write(name, redline.read(name).replace(old, next));
      await redline.turn(
        ...({ edit: [edit(name, old, next)], sed: [bash(`sed -i 's/${old}/${next}/' ${name}`)] }[who] ?? []),
      );
      if (who === 'user' || index < back) expected = expected.replace(old, next);
    }
    await redline.rewind(start);
    expect(redline.read(name)).toBe(expected);
  };
  await fc.assert(fc.property(steps, fc.nat(2), check), { seed: 7, numRuns: 12 });
});
