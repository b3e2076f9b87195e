// What the user does between seeing the end of a long conversation and the arrival of the rest.
import { expect, test } from 'vitest';
import { eventually } from '../support/agent';
import { openPanel } from './page';

const usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, costUsd: 0 };
const turn = (n) => [
  { type: 'user', message: { text: `Question ${n}.`, attachments: [], chips: [] } },
  { type: 'note', text: 'x'.repeat(3000) },
  { type: 'assistant', stepId: `s${n}`, content: [{ type: 'text', text: `Answer ${n}.` }], model: 'any', usage },
];

async function whileLoading() {
  const panel = await openPanel({ script: ['Hello.'] });
  const { agent, root, controller, message, ask, shows, sent } = panel;
  await agent.store.log('long').createWith(root, 'Long', Array.from({ length: 400 }, (_, n) => turn(n)).flat());
  await agent.store.writeDraft('long', 'Saved');
  await ask('Hi');
  await shows('Hello.');
  await message.fill('For the first conversation');
  await eventually(() => expect(sent('saveDraft').at(-1).text).toBe('For the first conversation'));

  let release;
  const released = new Promise((resolve) => (release = resolve));
  const open = agent.open.bind(agent);
  agent.open = (...given) => open(...given).finally(() => released);
  const opening = controller.receive({ type: 'openConversation', id: 'long' });
  await shows('Answer 399.');
  return {
    ...panel,
    async finish() {
      release();
      await opening;
      await eventually(async () => expect(await panel.page.locator('.row').count()).toBeGreaterThan(30));
    },
  };
}

test("the input holds that conversation's draft, and keeps what is typed", async () => {
  const { message, sent, finish } = await whileLoading();
  const before = await message.inputValue();
  await message.fill('Saved and more');
  await eventually(() => expect(sent('saveDraft').at(-1).text).toBe('Saved and more'));
  await finish();
  expect([before, await message.inputValue()]).toEqual(['Saved', 'Saved and more']);
});

test('a screen that is opened stays open', async () => {
  const { page, controller, finish } = await whileLoading();
  const history = page.getByRole('region', { name: 'History' });
  controller.tell({ type: 'showScreen', screen: 'history' });
  await history.waitFor();
  await finish();
  expect(await history.count()).toBe(1);
});

test('Find takes the keys at once, and answers when all rows have come', async () => {
  const { page, message, shows, finish } = await whileLoading();
  await message.press('Control+f');
  await page.getByRole('textbox', { name: 'Find in conversation' }).and(page.locator(':focus')).waitFor();
  await page.keyboard.type('Question 7.');
  expect(await page.getByRole('search').getByRole('status').textContent()).toBe('');
  await finish();
  await shows('1 of 1');
  await shows('Answer 7.');
  expect(await message.inputValue()).toBe('Saved');
});
