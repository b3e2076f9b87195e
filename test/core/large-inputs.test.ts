// The paths that only large inputs take give the same results as the others.
import fs from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { replaceText } from '../../src/tools/text/replace';
import { toMarkdown } from '../../src/tools/web/markdown';
import { breathe } from '../../src/store/breathe';
import { applyHunks, hunksBetween } from '../../src/workspace/lines';
import { edit, read, startTools } from '../support/tools';

const many = (count, each) => Array.from({ length: count }, (_, n) => each(n));
const never = new AbortController().signal;

test('the hunks between two long, shuffled texts lead from one to the other', async () => {
  const line = fc.oneof(fc.nat(5), fc.nat(2000)).map((n) => `${n}\n`);
  const lines = fc.array(line, { minLength: 600, maxLength: 900 });
  await fc.assert(
    fc.property(lines, lines, (before, after) => applyHunks(before, hunksBetween(before, after)) === after.join('')),
    { seed: 1, numRuns: 20 },
  );
});

test('thousands of added lines that the file has elsewhere are a hunk each', () => {
  const before = many(4000, (n) => [`call(${n});\n`, '}\n', '\n']).flat();
  const after = many(4000, (n) => [`call(${n});\n`, '\n', '}\n', '\n']).flat();
  expect(hunksBetween(before, after)).toEqual(many(4000, (n) => ({ line: n * 3 + 1, removed: [], added: ['\n'] })));
});

test('replace_all gives each match the line end of its own line', () => {
  expect(replaceText('a;a;\r\na;a;\na;', ';', ';\n', true)).toBe('a;\r\na;\r\n\r\na;\na;\n\na;\n');
});

test('a further staged edit logs only itself, and comes back after a reload', async () => {
  const middle = many(5000, (n) => `line ${n}\n`).join('');
  const { run, agent, conversation, open } = await startTools({ a: `top\n${middle}end\n` });
  await run(read('a', { limit: 1 }), edit('a', 'top', 'TOP'), edit('a', 'end', 'END'));
  const logged = () => fs.statSync(agent.store.log(conversation.id).file).size;
  const before = logged();
  await run(edit('a', 'line 77\n', 'LINE\n'));
  expect(logged() - before).toBeLessThan(middle.length / 4);
  await conversation.close();
  const [change] = (await open(conversation.id)).changes();
  expect(change.hunks.flatMap(({ added }) => added)).toEqual(['TOP', 'LINE', 'END']);
});

test('a long page is converted only as far as it is read, and its pages fit together', async () => {
  const noise = `<svg><text>icon</text></svg><script>a("</p>")</script><img alt="dot" src="data:image/png;base64,${'A'.repeat(200)}">`;
  const html = `<head><title>Tab</title></head>${many(2000, (n) => `<p>Part <b>${n}</b> é</p>${noise}`).join('')}`;
  const [start, whole] = await Promise.all([1000, Infinity].map((wanted) => toMarkdown(html, wanted, never)));
  expect(whole.match(/Part \*\*\d+\*\* é/g)).toEqual(many(2000, (n) => `Part **${n}** é`));
  expect(whole).not.toMatch(/Tab|icon|AAAA|a\(/);
  expect(start.length).toBeLessThan(whole.length / 10);
  expect(whole.startsWith(start)).toBe(true);
});

test('long work that breathes lets a timer run', async () => {
  let hasRun = false;
  setTimeout(() => (hasRun = true));
  for (const giveUpAt = Date.now() + 10_000; !hasRun && Date.now() < giveUpAt;) await breathe();
  expect(hasRun).toBe(true);
});
