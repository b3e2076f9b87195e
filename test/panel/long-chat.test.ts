import fs from 'node:fs';
import { expect, test } from 'vitest';
import { say } from '../fake/server';
import { eventually } from '../support/agent';
import { bash } from '../support/tools';
import { openPanel, painted } from './page';

const SECTION = (n) =>
  `## Part ${n}\n\nSome words on it.\n\n\`\`\`js\n${'let a = 1;\n'.repeat(6)}\`\`\`\n\n| A | B |\n|-|-|\n| ${n} | 2 |\n\n`;

const step = (stepId, block) => ({
  type: 'assistant',
  stepId,
  content: [block],
  model: 'claude-opus-5-6',
  usage: { input: 1, output: 1, cacheRead: 0, cacheWrite: 0, costUsd: 0 },
});

/** Four messages, one of them a large output. */
function turn(n) {
  const running = bash('make');
  const item = {
    kind: 'tool',
    id: running.id,
    name: 'Bash',
    state: 'done',
    subject: 'make',
    text: 'out\n'.repeat(1000),
  };
  return [
    { type: 'user', message: { text: `Question ${n}.`, attachments: [], chips: [] } },
    step(`call${n}`, running),
    { type: 'result', callId: running.id, content: 'Made.', item },
    step(`answer${n}`, say(`Answer ${n}.`)),
    { type: 'turnEnded' },
  ];
}

test('after 2,000 messages, one more posts, draws and saves only itself, and a reload rebuilds the view', async () => {
  const { page, agent, root, controller, ask, shows, button } = await openPanel({
    script: ['The newest reply. '.repeat(50)],
  });
  const log = agent.store.log('long');
  await log.createWith(root, 'Long', Array.from({ length: 500 }, (_, n) => turn(n)).flat());
  await controller.receive({ type: 'openConversation', id: 'long' });
  // The last screenful comes first, and this row only with all the others.
  await shows('Answer 485.');
  await page.evaluate(
    'globalThis.posted = 0; addEventListener("message", ({ data }) => (posted += JSON.stringify(data).length))',
  );
  const [before, { ino }] = [fs.readFileSync(log.file), fs.statSync(log.file)];
  expect(before.length).toBeGreaterThan(2e6);

  await ask();
  await shows('The newest reply.');
  await button('Stop').waitFor({ state: 'detached' });
  expect(await page.evaluate('posted')).toBeLessThan(20_000);
  expect(await page.locator('.row').count()).toBeLessThan(100);
  const after = fs.readFileSync(log.file);
  expect([fs.statSync(log.file).ino, after.subarray(0, before.length).equals(before)]).toEqual([ino, true]);
  expect(after.length - before.length).toBeLessThan(20_000);

  const shown = await page.locator('.row').allTextContents();
  await page.reload();
  await eventually(async () =>
    expect((await page.locator('.row').allTextContents()).slice(-9)).toEqual(shown.slice(-9)),
  );
});

test('a tall reply is followed as it grows, and a reader inside it stays put as heights change', async () => {
  const { page, post, shows } = await openPanel();
  const log = page.getByRole('log');
  const item = (id, text) => ({ type: 'item', item: { kind: 'reply', id, text } });
  const below = () => log.evaluate((it) => it.scrollHeight - it.clientHeight - it.scrollTop);
  let text = '';
  async function stream(from, to, check) {
    for (let n = from; n < to; n++) {
      // Each piece ends inside a code block or a table.
      for (const piece of SECTION(n).match(/[^]{1,45}/g)) {
        text += piece;
        await post([{ type: 'append', id: 'tall', text: piece }]);
        await painted(page);
        await check();
      }
    }
  }
  await post([item('above', 'Short.'), item('tall', '')]);
  await stream(0, 8, () => eventually(async () => expect(await below()).toBeLessThan(2)));

  await log.hover();
  await page.mouse.wheel(0, -700);
  await eventually(async () => expect(await below()).toBeGreaterThan(698));
  const heading = await page.getByRole('heading', { name: 'Part 4' }).elementHandle();
  const { y } = await heading.boundingBox();
  const staysPut = async () => expect(Math.abs((await heading.boundingBox()).y - y)).toBeLessThan(2);
  await stream(8, 11, staysPut);
  await post([item('above', `${SECTION(99)}Grown.`), { ...item('tall', text), logged: true }]);
  await shows('Grown.');
  await painted(page);
  await staysPut();

  await page.mouse.wheel(0, 5000);
  await eventually(async () => expect(await below()).toBeLessThan(2));
  await painted(page);
  await stream(11, 12, () => eventually(async () => expect(await below()).toBeLessThan(2)));
});

test('a 10 px wheel holds the view while the reply goes on', async () => {
  const { page, post, shows } = await openPanel();
  const top = () => page.getByRole('log').evaluate((log) => log.scrollTop);
  await post([{ type: 'item', item: { kind: 'reply', id: 'r', text: 'Line.\n\n'.repeat(60) } }]);
  await eventually(async () => expect(await top()).toBeGreaterThan(100));
  await painted(page);
  const atEnd = await top();
  await page.mouse.move(200, 200);
  await page.mouse.wheel(0, -10);
  await eventually(async () => expect(await top()).toBe(atEnd - 10));
  for (const text of ['One more.', 'And another.']) {
    await post([{ type: 'append', id: 'r', text: `${text}\n\n` }]);
    await shows(text);
    await painted(page);
    expect(await top()).toBe(atEnd - 10);
  }
});
