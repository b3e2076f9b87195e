import fs from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { compare } from '../../../src/workspace/comparison';
import { edit, move, read, remove, startTools, write } from '../../support/tools';

const line = fc.constantFrom('a\n', 'b\n', 'a\r\n', '}\n', '\n', 'é\n');
const text = fc
  .tuple(fc.array(line, { maxLength: 14, size: 'max' }), fc.constantFrom('', 'end'))
  .map((parts) => parts.flat().join(''));
const plainLines = (whole) => (whole ? whole.split(/(?<=\n)/).map((row) => row.replace(/\r?\n$/, '')) : []);

test('hunks decided in any order give exactly what was shown, and rejecting all gives the original', async () => {
  const redline = await startTools({ f: '' });
  await redline.turn();
  const { review } = redline.conversation;
  const path = redline.at('f');
  const choices = fc.iterator(fc.tuple(fc.nat(), fc.boolean()), { minLength: Infinity });
  const property = fc.property(
    text,
    text,
    choices,
    fc.constantFrom('accept', 'reject', undefined),
    async (before, after, picks, always) => {
      redline.write('f', before);
      await review.submit([{ path, before, after }], { stage: {} });
      let preview = after;
      while (redline.changes().length > 0) {
        const [pick, accepts] = picks.next().value;
        const { hunks } = redline.changes()[0];
        const { oldLine, newLine, removed, added } = hunks[pick % hunks.length];
        const verdict = always ?? (accepts ? 'accept' : 'reject');
        const [saved, proposed] = [plainLines(redline.read('f')), plainLines(preview)];
        if (verdict === 'accept') saved.splice(oldLine - 1, removed.length, ...added);
        else proposed.splice(newLine - 1, added.length, ...removed);
        await redline.decide(verdict, 'f', { hunk: pick % hunks.length });
        preview = (await review.standing('pending', path))?.merged ?? redline.read('f');
        expect([plainLines(redline.read('f')), plainLines(preview)]).toEqual([saved, proposed]);
      }
      if (always) expect(redline.read('f')).toBe(always === 'accept' ? after : before);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test('a merge never drops a line that the user added', async () => {
  const property = fc.property(text, text, fc.nat(), (base, proposed, position) => {
    const lines = base.split(/(?<=\n)/);
    const { merged } = compare({ base, proposed }, lines.toSpliced(position % lines.length, 0, 'mine\n').join(''));
    expect(plainLines(merged).filter((row) => row.includes('mine'))).toEqual(['mine']);
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('any run of writes, moves and deletions, accepted in any order, gives the files that the model saw', async () => {
  const redline = await startTools();
  const name = fc.constantFrom('a', 'b', 'c', 'd');
  const steps = fc.array(fc.tuple(fc.constantFrom('move', 'move', 'write', 'delete'), name, name), {
    minLength: 4,
    maxLength: 10,
  });
  const property = fc.property(steps, fc.nat(), async (plan, order) => {
    const expected = { a: 'A', b: 'B' };
    for (const file of fs.readdirSync(redline.root)) fs.rmSync(redline.at(file));
    for (const [file, content] of Object.entries(expected)) redline.write(file, content);
    const calls = plan.flatMap(([kind, from, to], index) => {
      if (kind === 'write') return [read(from), write(from, (expected[from] = `text ${index}`))];
      if (kind === 'move' && (!expected[from] || expected[to])) return move(from, to);
      if (kind === 'move') expected[to] = expected[from];
      delete expected[from];
      return kind === 'move' ? move(from, to) : remove(from);
    });
    const { turn, changes, decide, notices } = await redline.open();
    await turn(calls);
    for (let left = changes().length; left > 0; left--) await decide('accept', changes()[order % left].label);
    expect([redline.tree(), notices()]).toEqual([expected, []]);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a file of 50,000 lines keeps each of its 5,000 hunks through a merge', async () => {
  const big = Array.from({ length: 5000 }, (_, n) => `old(${n}) {\n${'  x;\n'.repeat(7)}}\n\n`).join('');
  const redline = await startTools({ big });
  await redline.run(read('big'), edit('big', 'old(', 'new(', { replace_all: true }));
  const withMine = (whole) => `${whole.replace('  x;\n  x;\n  x;', '  x;\n  x;\n  mine;')}mine\n`;
  redline.write('big', withMine(big));
  await redline.decide('accept', 'big', { hunk: 2500 });
  expect(redline.changes()[0].hunks).toHaveLength(4999);
  await redline.decide('accept');
  expect(redline.read('big') === withMine(big.replaceAll('old(', 'new('))).toBe(true);
});

test('a large file of nothing but repeated lines is merged', async () => {
  const lines = await fc.sample(fc.constantFrom('{\n', 'a\n', '}\n', '\n'), { seed: 1, numRuns: 50_000 });
  const [base, proposed] = [lines, lines.map((row, n) => (n % 100 === 50 ? '}\n' : row))].map((rows) => rows.join(''));
  const { merged, collisions } = compare({ base, proposed }, `mine\n${base}mine\n`);
  expect([merged === `mine\n${proposed}mine\n`, collisions]).toEqual([true, []]);
});

test('200 files are one decision', async () => {
  const names = Array.from({ length: 200 }, (_, n) => `f${n}`);
  const filled = (content) => Object.fromEntries(names.map((name) => [name, content]));
  const { turn, decide, tree } = await startTools(filled('old\n'));
  await turn(names.flatMap((name) => [read(name), edit(name, 'old', 'new')]));
  await decide('accept');
  expect(tree()).toEqual(filled('new\n'));
});
