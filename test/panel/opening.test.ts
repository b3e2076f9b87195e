import { expect, test } from 'vitest';
import { eventually } from '../support/agent';
import { openPanel, painted } from './page';

const replies = (from, to) =>
  Array.from({ length: to - from }, (_, n) => ({ kind: 'reply', id: `r${from + n}`, text: `Reply ${from + n}.` }));

test("a long conversation's earlier rows arrive without moving a reader, and Find waits for them", async () => {
  const { page, post, shows, controller, button } = await openPanel();
  const status = { ...controller.shownStatus, id: 'long' };
  const end = [{ type: 'snapshot', snapshot: { status, items: replies(950, 1000), changes: [], partial: true } }];
  const rest = [{ type: 'earlier', items: replies(0, 950), partial: false }];
  await post(end);
  await shows('Reply 999.');
  await painted(page);
  await page.getByRole('log').evaluate((log) => (log.scrollTop -= 100));
  await button('Jump to latest').waitFor();
  const place = async () => {
    await painted(page);
    return (await page.getByText('Reply 985.').boundingBox()).y;
  };
  const before = await place();
  // The second time it is the same conversation again, as after Take over.
  for (const events of [rest, end, rest]) {
    await post(events);
    expect(Math.abs((await place()) - before)).toBeLessThan(3);
  }

  await post([{ type: 'snapshot', snapshot: { ...end[0].snapshot, status: { ...status, id: 'other' } } }]);
  await painted(page);
  await page.keyboard.press('Control+f');
  await post(rest);
  await page.locator('input:focus').fill('Reply 7.');
  await shows('1 of 1');
  await shows('Reply 8.');
});

test('typing works before the host has answered, and joins the saved draft', async () => {
  const { page, controller, message, commands, sent } = await openPanel();
  await controller.receive({ type: 'saveDraft', text: 'Saved' });
  const receive = controller.receive.bind(controller);
  controller.receive = async () => {};
  await page.clock.install();
  await page.reload();
  await message.and(page.locator(':focus')).waitFor();
  await page.keyboard.type('Early');
  await page.clock.runFor(1000);
  expect(sent('saveDraft')).toEqual([]);
  expect(commands.filter(({ type }) => type === 'ready')).toHaveLength(2);
  await receive({ type: 'ready' });
  await eventually(() => expect(sent('saveDraft')).toMatchObject([{ text: 'Saved\nEarly' }]));
  expect(await message.inputValue()).toBe('Saved\nEarly');
});
