import { expect, test } from 'vitest';
import { edit, move, read, remove, startTools, write } from '../../support/tools';

const refused = expect.stringMatching(/^Error: You have not seen all/);
const staged = expect.stringMatching(/^Staged/);
const FOUR = 'one\ntwo\nthree\nfour\n';
const cell = (source) => ({ cell_type: 'code', source, outputs: [] });

test('Write drops nothing that the model has not seen, however it came by the rest', async () => {
  const { last } = await startTools({
    a: FOUR,
    b: FOUR,
    long: 'x\n'.repeat(2001),
    wide: `${'x'.repeat(2001)}\n`,
    'n.ipynb': JSON.stringify({ cells: [cell('1'), cell('2')], nbformat_minor: 4 }),
  });
  expect(await last(read('long'), write('long', 'y\n'))).toMatch(/not seen all.*offset 2001/);
  expect(await last(read('long', { offset: 2001 }), write('long', 'y\n'), write('long', 'z\n'))).toEqual(staged);

  expect(await last(read('a', { limit: 1 }), read('a', { offset: 3 }), write('a', ''))).toMatch(/offset 2\./);
  expect(await last(edit('a', 'one', '1'), write('a', ''))).toEqual(refused);
  expect(await last(move('a', 'c'), write('c', ''))).toEqual(refused);
  expect(await last(read('b'), read('b', { limit: 1 }), edit('b', 'one', '1'), write('b', ''))).toEqual(staged);

  expect(await last(read('wide'), write('wide', 'y\n'))).toEqual(refused);
  expect(await last(remove('wide'), write('wide', 'y\n'))).toEqual(staged);
  expect(await last(read('n.ipynb', { limit: 1 }), write('n.ipynb', '{}'))).toEqual(refused);
});

test('a summary does not stand for the text of a file', async () => {
  const { last, fake, handle, idle } = await startTools({ a: FOUR });
  await last(read('a'));
  fake.script('A summary.');
  await handle({ type: 'compact' });
  await idle();
  expect(await last(write('a', 'one\n'))).toEqual(refused);
  expect(await last(read('a'), write('a', 'one\n'))).toEqual(staged);
});
