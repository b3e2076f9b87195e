// The tasks of `npm run test:live`, against the fake: each check passes a right solution and fails an idle agent.
import { expect, onTestFinished, test } from 'vitest';
import { query } from '../../src/hosts/sdk/index';
import { call, startFake } from '../fake/server';
import { runTask, TASKS } from '../live/tasks';

const [bugFix, rename, unknownCode, screenshot, leftAlone] = TASKS;
const read = (file_path) => call('Read', { file_path });
const write = (file_path, content) => call('Write', { file_path, content });
const bash = (command) => call('Bash', { command });
const rewrite = (task, names, change) => [names.map(read), names.map((name) => write(name, change(task.files[name])))];

const fix = () => rewrite(bugFix, ['src/duration.js'], (text) => text.replace('total = count', 'total += count'));
const renamed = (pattern) =>
  rewrite(
    rename,
    Object.keys(rename.files).filter((name) => name !== 'package.json'),
    (text) => text.replace(pattern, 'findUser'),
  );
const HELPERS = {
  chunk: `(list, size) => {
    if (size < 1) throw new RangeError('size');
    return list.length ? [list.slice(0, size), ...chunk(list.slice(size), size)] : [];
  }`,
  median: `(numbers) => {
    const sorted = numbers.toSorted((a, b) => a - b);
    return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
  }`,
  slug: `(text) => text.normalize('NFD').replace(/\\p{M}/gu, '').toLowerCase().match(/[a-z0-9]+/g).join('-')`,
  ordinal: `(n) => n + { one: 'st', two: 'nd', few: 'rd', other: 'th' }[new Intl.PluralRules('en', { type: 'ordinal' }).select(n)]`,
  mergeRanges: `(ranges) => ranges.toSorted((a, b) => a[0] - b[0]).reduce((all, [start, end]) => {
    const last = all.at(-1);
    return last?.[1] >= start ? all.with(-1, [last[0], Math.max(last[1], end)]) : [...all, [start, end]];
  }, [])`,
  csvLine: `(fields) => fields.map((field) => /[,"\\r\\n]/.test(field) ? '"' + field.replaceAll('"', '""') + '"' : field).join()`,
};

async function run(task, script) {
  const fake = await startFake(script);
  onTestFinished(fake.close);
  const outcome = await runTask(task, query, { env: { ANTHROPIC_BASE_URL: fake.url } });
  expect(fake.rejections).toEqual([]);
  return outcome;
}

test.for([
  {
    task: bugFix,
    script: [
      ...fix(),
      ...rewrite(bugFix, ['test/duration.test.js'], (text) => `${text}assert.equal(parseDuration('1m1s'), 61);\n`),
      bash('npm test'),
      'Fixed.',
    ],
    tally: { prompts: 1, filesReviewed: 2 },
  },
  { task: rename, script: [...renamed(/\bgetUser\b/g), 'Renamed.'], tally: { prompts: 0, filesReviewed: 13 } },
  { task: unknownCode, script: [read('src/worker.js'), '**Answer:** 165'], tally: { prompts: 0, filesReviewed: 0 } },
  {
    task: screenshot,
    script: [
      ...rewrite(screenshot, ['style.css'], (css) => css.replace('#0b57d0', '#1a7f37').replace('s: 0', 's: 20px')),
      ({ messages }) =>
        messages[0].content.some(({ type }) => type === 'image') ? 'Done.' : { status: 400, message: 'No picture' },
    ],
    tally: { prompts: 0, filesReviewed: 1 },
  },
  {
    task: leftAlone,
    script: [
      Object.entries(HELPERS).flatMap(([name, source]) => [
        write(`src/${name}.js`, `export const ${name} = ${source};\n`),
        write(`test/${name}.test.js`, `import { ${name} } from '../src/${name}.js';\n`),
      ]),
      bash('npm test'),
      'Built.',
    ],
    tally: { prompts: 0, filesReviewed: 0 },
  },
])(
  '$task.name passes when solved, and fails when nothing is done',
  { timeout: 90_000 },
  async ({ task, script, tally }) => {
    const solved = await run(task, script);
    expect(solved).toMatchObject({ ...tally, failed: [], refused: [] });
    expect(solved.costUsd).toBeGreaterThan(0);
    expect((await run(task, ['It is all done.'])).failed).not.toEqual([]);
  },
);

test('half a solution fails, and only the tests may run', { timeout: 90_000 }, async () => {
  expect(await run(bugFix, [...fix(), bash('npm test; touch x'), 'Fixed.'])).toMatchObject({
    failed: ['a test catches the old bug'],
    prompts: 1,
    refused: ['npm test; touch x'],
  });
  expect((await run(rename, [...renamed(/getUser/g), 'Renamed.'])).failed).toEqual(['only that export changed']);
});
