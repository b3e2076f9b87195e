import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { call } from '../../fake/server';
import { edit, glob, grep, move, read, remove, startTools, write } from '../../support/tools';

const applying = { mode: 'acceptEdits' };

test('Read numbers, pages and cuts lines, and names what is not text', async () => {
  const { run } = await startTools({
    'a.txt': 'one\r\ntwo\r\nthree',
    'long.txt': 'x\n'.repeat(2001),
    'wide.txt': `a${'😀'.repeat(2000)}`,
    'empty.txt': '',
    'a.bin': Buffer.from([1, 0, 255]),
  });
  const [whole, part, long, wide, empty, binary] = await run(
    read('a.txt'),
    read('a.txt', { offset: 2, limit: 1 }),
    ...['long.txt', 'wide.txt', 'empty.txt', 'a.bin'].map((name) => read(name)),
  );
  expect(whole).toBe('1\tone\n2\ttwo\n3\tthree');
  expect(part).toBe('2\ttwo\n[Lines 2-2 of 3. Go on with offset 3.]');
  expect(long).toMatch(/\n2000\tx\n\[Lines 1-2000 of 2001. Go on with offset 2001.]$/);
  expect(wide).toMatch(/\[line cut here]$/);
  expect(wide.isWellFormed()).toBe(true);
  expect([empty, binary]).toEqual(['The file is empty.', 'a.bin is a binary file of 3 bytes.']);
});

test('Read pages through a file too large to edit', async () => {
  const { run } = await startTools({ 'huge.log': `${`${'x'.repeat(99)}\n`.repeat(220_000)}next to last\nlast` });
  expect(
    await run(
      read('huge.log', { offset: 220_001, limit: 1 }),
      read('huge.log', { offset: 220_002 }),
      edit('huge.log', 'a', 'b'),
    ),
  ).toEqual(['220001\tnext to last\n[Go on with offset 220002.]', '220002\tlast', expect.stringContaining('20 MB')]);
});

test('wrong input says how to do better, and stages nothing', async () => {
  const { run, at, changes } = await startTools({
    'a.txt': 'same\nsame\nconst total = 1;\n',
    'dir/b.txt': 'b',
    'c.bin': '\0',
  });
  fs.symlinkSync('a.txt', at('link'));
  execFileSync('mkfifo', [at('pipe')]);
  const cases = [
    [call('Read', { path: 'a.txt' }), 'Its fields are: file_path, offset?, limit?'],
    [read('nope'), 'Find the file with Glob'],
    [read('dir'), 'is a folder'],
    [read('pipe'), 'not a regular file'],
    [read('a\0b'), 'NUL'],
    [read('a.txt', { offset: 9 }), 'only 3 lines'],
    [edit('dir/b.txt', 'b', 'c'), 'Read dir/b.txt before'],
    [write('dir/b.txt', 'c'), 'Read it before you replace it'],
    [edit('a.txt', 'same', 'x'), 'matches 2 places (lines 1, 2)'],
    [edit('a.txt', 'const total = 2;', 'x'), '3\tconst total = 1;'],
    [edit('a.txt', '', 'a fragment'), 'old_string is empty'],
    [edit('a.txt', 'total', 'total'), 'changes nothing'],
    [edit('nope', 'a', 'b'), 'Create it with Write'],
    [edit('c.bin', 'a', 'b'), 'binary'],
    [write('c.bin', 'a'), 'binary'],
    [write('a.txt/b.txt', 'a'), 'is not a folder'],
    [write('new/', 'a'), 'names a folder'],
    [move('a.txt', 'new/'), 'names a folder'],
    [move('a.txt', 'dir'), 'is a folder'],
    [move('a.txt', 'dir/b.txt'), 'already exists'],
    [move('a.txt', './a.txt'), 'the same file'],
    [move('nope', 'b'), 'does not exist'],
    [move('link', 'b'), 'Use mv'],
    [remove('link'), 'Use rm'],
    [remove('dir'), 'is a folder'],
    [remove('nope'), 'does not exist'],
  ];
  const [, ...results] = await run(read('a.txt'), ...cases.map(([made]) => made));
  expect(results).toEqual(cases.map(([, advice]) => expect.stringContaining(advice)));
  expect(results.filter((result) => !result.startsWith('Error: '))).toEqual([]);
  expect(changes()).toEqual([]);
});

test.each(['with space.txt', 'Tiếng Việt.txt', '-rf', '-', '[id]*{a,b}?.txt', 'two\nlines.txt', '~', '$(x).txt'])(
  'every tool handles the name %j',
  async (name) => {
    const { run, tree } = await startTools({}, applying);
    const file = `./${name}`;
    const listed = name.includes('\n') ? JSON.stringify(name) : name === '~' ? file : name;
    const [, , ...results] = await run(
      write(file, 'old\n'),
      edit(file, 'old', 'new'),
      read(file),
      glob('*'),
      grep('new', { output_mode: 'content' }),
      grep('new', { path: file, output_mode: 'count' }),
    );
    expect(results).toEqual(['1\tnew', listed, `${listed}:1:new`, `${listed}:1`]);
    await run(move(file, `sub/${name}`));
    expect(tree()).toEqual({ [`sub/${name}`]: 'new\n' });
    await run(remove(`sub/${name}`));
    expect(tree()).toEqual({});
  },
);

test('a file that changed since it was read is edited where the text still fits, and never replaced', async () => {
  const redline = await startTools({ 'a.txt': 'one\ntwo\n' }, applying);
  await redline.run(read('a.txt'));
  redline.write('a.txt', 'one\nmine\n');
  const results = await redline.run(
    edit('a.txt', 'two', '2'),
    edit('a.txt', 'one', '1'),
    write('a.txt', 'blind'),
    move('a.txt', 'b.txt'),
    write('b.txt', 'blind'),
  );
  const expected = [
    'not in the file',
    'Other parts of the file have changed',
    'has changed since',
    'Applied',
    'Read it',
  ];
  expect(results).toEqual(expected.map((text) => expect.stringContaining(text)));
  expect(redline.tree()).toEqual({ 'b.txt': '1\nmine\n' });
});

test('one name cannot be staged as both a file and a folder', async () => {
  const { run } = await startTools();
  const results = await run(write('a', '1'), write('a/b', '2'), write('c/d', '3'), write('c', '4'));
  expect(results.map((result) => result.includes('a file and a folder'))).toEqual([false, true, false, true]);
});
