// The longest task of the panel's thread while something large arrives.
import { setTimeout as pause } from 'node:timers/promises';
import { code, PROJECT, section, sentence, times } from '../samples.js';

const WINDOWS = 3;

let calls = 0;
const call = (name, input) => ({ type: 'tool_use', id: `toolu_${++calls}`, name, input });
const reply = (text) => ({ steps: (end) => [`${text.slice(0, 100_000)}\n\n${end}`] });
const renaming = (files) => (end) => [
  files.map((file_path) => call('Read', { file_path })),
  files.map((file_path) => call('Edit', { file_path, old_string: 'price', new_string: 'cost', replace_all: true })),
  end,
];

const CASES = {
  '100 kB reply, mixed': reply(times(200, section).join('')),
  '100 kB reply, one code block': reply(`\`\`\`js\n${times(2000, code).join('\n')}`),
  '100 kB reply, one list': reply(times(1200, (n) => `- ${sentence(n)}\n`).join('')),
  '5,000-line diff': { steps: renaming(['cart.js']), staged: '1 file' },
  '200-file change set': {
    steps: renaming(Object.keys(PROJECT.files).filter((name) => name.startsWith('src/'))),
    staged: '200 files',
  },
};

export const options = {
  ...PROJECT,
  files: { ...PROJECT.files, 'index.js': code(0), 'cart.js': times(2500, code).join('\n') },
};
export const figures = Object.fromEntries(
  Object.keys(CASES).flatMap((name) => [
    [`Longest task: ${name}`, { target: 50, always: true }],
    [`The same in CPU time: ${name}`, {}],
  ]),
);

export async function scene(stage) {
  for (let round = 0; round < WINDOWS; round++) {
    await stage.freshWindow();
    // VS Code's own JavaScript support holds the host as it starts, which it has long done in a real project.
    await stage.openFile('index.js');
    await pause(3000);
    await stage.open('redline');
    for (const [name, example] of Object.entries(CASES)) {
      await stage.watchingHost(name, 'redline', () => show(stage, name, example));
      if (example.staged) await stage.watchingHost(`accepting a ${name}`, 'redline', () => accept(stage));
      stage.git('checkout', '.');
      await stage.send('/clear');
      await stage.panel.locator('.row').first().waitFor({ state: 'detached' });
    }
  }
}

async function show({ page, panel, fake, typeKeys, press, record }, name, { steps, staged }) {
  fake.script(...steps('That is all.'));
  const last = fake.requests.length + steps('').length - 1;
  await typeKeys('Go on');
  const longest = await longestTask(page, async () => {
    await press('Enter');
    // Looking at a large page is a long task itself, so this waits at the fake.
    while (!fake.requests[last]) await pause(20);
    await fake.requests[last].closed;
    await pause(1500);
  });
  await panel.locator('.row').last().getByText('That is all.').waitFor();
  if (staged) await panel.locator('.change-bar').getByText(`Not applied yet: ${staged}`).waitFor();
  record(`Longest task: ${name}`, longest('dur'));
  record(`The same in CPU time: ${name}`, longest('tdur'));
}

async function accept({ panel }) {
  await panel.locator('.change-bar').getByText('Accept all').click();
  await panel.locator('[aria-label="Pending changes"]').waitFor({ state: 'detached' });
}

/** In code-server the workbench runs on the same thread, so its tasks count too. */
async function longestTask(page, work) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline', '__metadata'] });
  await work();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const threads = traceEvents.filter(({ args }) => args?.name === 'CrRendererMain');
  const tasks = traceEvents.filter(
    ({ name, pid, tid }) => name === 'RunTask' && threads.some((main) => main.pid === pid && main.tid === tid),
  );
  return (clock) => tasks.reduce((longest, task) => Math.max(longest, (task[clock] ?? 0) / 1000), 0);
}
