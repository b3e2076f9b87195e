// What keeps a long day's transcript short, and its clicks few.
import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually } from '../support/agent';
import { bash, write } from '../support/tools';
import { openPanel } from './page';

const names = (count) => Array.from({ length: count }, (_, n) => `src/f${n}.js`);
const filesOf = (count) => Object.fromEntries(names(count).map((name) => [name, 'one\n']));
const read = (file_path) => call('Read', { file_path });
const edit = (file_path) => call('Edit', { file_path, old_string: 'one', new_string: 'two' });
const callLines = (page) => page.locator('.row-tool .twistie').allTextContents();

test('a run of calls folds to a line, leaves a failure in sight, and is searched', async () => {
  const { page, ask, shows, button, message } = await openPanel({
    files: filesOf(60),
    script: [[...names(60).map(read), read('missing.js'), call('Grep', { pattern: 'one' })], 'Done.'],
  });
  await ask('The first row');
  await shows('Done.');
  await shows('The first row');
  expect(await callLines(page)).toEqual(['Read missing.js failed']);

  await message.press('Control+f');
  await page.getByRole('textbox', { name: 'Find in conversation' }).fill('f42.js');
  await page.getByRole('search').getByText('src/f42.js').waitFor();
  await button('Read 60 files, ran 1 search').click();
  await eventually(async () => expect(await callLines(page)).toHaveLength(62));
});

test('edits fold only once they are decided, and one hunk has one pair of buttons', async () => {
  const {
    page,
    ask,
    shows,
    button,
    read: text,
  } = await openPanel({
    files: filesOf(5),
    script: [names(5).map(read), names(5).map(edit), 'Done.'],
  });
  await ask();
  await shows('Not applied yet: 5 files');
  const card = page.getByRole('region', { name: 'Change to src/f4.js' });
  expect(await card.getByRole('button', { name: /^(Accept|Reject)( hunk)?$/ }).count()).toBe(2);
  await card.getByRole('button', { name: 'Reject hunk' }).click();
  await shows('Not applied yet: 4 files');
  await button('Accept all').click();
  await button('Proposed 5 edits to 5 files').waitFor();
  expect(names(5).map(text)).toEqual([...Array(4).fill('two\n'), 'one\n']);
});

test('only edits that were written at once are said to be made', async () => {
  const { ask, button } = await openPanel({
    files: filesOf(5),
    homeFiles: { '.claude/settings.json': { permissions: { allow: ['Edit'] } } },
    script: [names(5).map(read), names(5).map(edit), 'Done.'],
  });
  await ask();
  await button('Made 5 edits to 5 files').waitFor();
});

test('a run does not fold under the eyes of a reader', async () => {
  let release;
  const { page, ask, shows, button, fake } = await openPanel({
    files: filesOf(6),
    script: [
      ['Line.\n\n'.repeat(60), ...names(3).map(read)],
      () => new Promise((resolve) => (release = resolve)),
      'Done.',
    ],
  });
  await ask();
  await eventually(() => expect(fake.requests).toHaveLength(2));
  await page.getByRole('button', { name: /^Read src\/f0/ }).click();
  await button('Jump to latest').waitFor();
  release(names(6).slice(3).map(read));
  await shows('Done.');
  expect(await callLines(page)).toHaveLength(6);
});

test('calls that queue behind a prompt are not drawn as empty lines', async () => {
  const { page, ask, button } = await openPanel({
    files: filesOf(2),
    script: [[bash('touch a'), ...names(2).map(read)], 'Done.'],
  });
  await ask();
  await button('Allow').click({ trial: true });
  expect(await callLines(page)).toEqual(['Bash touch a ']);
});

test('many applied changes do not bury the answer', async () => {
  const { page, ask, shows, button, controller } = await openPanel({
    script: [names(8).map((name) => write(name, 'one\n')), 'The answer.'],
  });
  await controller.receive({ type: 'setMode', mode: 'acceptEdits' });
  await ask();
  await shows('Applied: 8 files');
  const cards = page.getByRole('region', { name: /^Change to/ });
  expect(await cards.count()).toBe(0);
  await button('Changes to 8 files').click();
  await eventually(async () => expect(await cards.count()).toBe(8));
});

test('one click answers a lone question, and an arrow key does not', async () => {
  const options = [{ label: 'Red' }, { label: 'Blue' }, { label: 'Green' }];
  const asking = call('AskUserQuestion', { questions: [{ question: 'Which colour?', options }] });
  const { page, ask, shows, button, fake } = await openPanel({ script: [asking, 'Thanks.'] });
  await ask();
  await button('Skip').click({ trial: true });
  await page.getByRole('radio', { name: 'Red' }).press('ArrowDown');
  await page.locator('label', { hasText: 'Green' }).click();
  await shows('Thanks.');
  expect(fake.resultOf(asking).text).toBe('Which colour?\nAnswer: Green');
});

test('at 250 px a card has a one-line head, and the settings keep to one line', async () => {
  const { page, ask, shows } = await openPanel({ script: [write('a-rather-long-name.test.js', 'one\n'), 'Done.'] });
  await page.setViewportSize({ width: 250, height: 600 });
  await ask();
  await shows('Not applied yet');
  for (const part of ['.change > .change-head', '.settings']) {
    const size = await page
      .locator(part)
      .evaluate((box) => [box.clientHeight <= 32, box.scrollWidth - box.clientWidth]);
    expect(size, part).toEqual([true, 0]);
  }
});

test('an Accept that waits for the language service shows that it is under way', async () => {
  let release;
  const started = new Promise((resolve) => (release = resolve));
  const language = { dependents: async () => [], check: () => started.then(() => new Map()) };
  const { page, ask, shows, button, exists } = await openPanel({
    host: () => ({ language }),
    script: [write('a.js', 'one\n'), 'Done.'],
  });
  await ask();
  await shows('Not applied yet');
  const spinner = page.locator('.change-bar .spin');
  expect(await spinner.count()).toBe(0);
  await button('Accept all').click();
  await spinner.waitFor();
  release();
  await spinner.waitFor({ state: 'detached' });
  await eventually(() => expect(exists('a.js')).toBe(true));
});

test('the indent that a narrow diff cuts off does not cover the line numbers', async () => {
  const { page, ask, shows, button } = await openPanel({ script: [write('a.py', `${' '.repeat(12)}pass\n`), 'Done.'] });
  await ask();
  await shows('Not applied yet');
  await button('Comment on line 1').click({ timeout: 10_000 });
  expect(await page.getByRole('textbox', { name: 'Your comment' }).count()).toBe(1);
});
