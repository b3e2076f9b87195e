import { expect, test } from 'vitest';
import { png } from '../core/media/samples';
import { eventually } from '../support/agent';
import { bash } from '../support/tools';
import { openPanel } from './page';

const stall = { content: [], fault: 'stall' };
const holds = (message, text) => eventually(async () => expect(await message.inputValue()).toBe(text));

test('the @ menu completes a name, and pasted and dropped files go with the message', async () => {
  const { page, message, shows, fake, at } = await openPanel({
    files: { 'src/my cart.js': 'CART\n', 'b.js': 'BEE\n' },
    script: ['Done.'],
  });
  await message.pressSequentially('see @mycrt');
  await page.getByRole('option', { name: 'my cart.js' }).waitFor();
  await message.press('Enter');
  await holds(message, 'see @"src/my cart.js" ');
  const give = (kind, name, bytes, uri = '') =>
    page.evaluate(`{
      const data = new DataTransfer();
      if (${!!uri}) data.setData('text/uri-list', ${JSON.stringify(uri)});
      else data.items.add(new File([new Uint8Array(${JSON.stringify([...bytes])})], '${name}'));
      const event = new ${kind === 'paste' ? 'Clipboard' : 'Drag'}Event('${kind}', { clipboardData: data, dataTransfer: data, bubbles: true });
      document.querySelector('textarea').dispatchEvent(event);
    }`);
  await give('drop', '', [], `file://${at('b.js')}`);
  await holds(message, 'see @"src/my cart.js" @b.js ');
  await give('drop', 'log.txt', Buffer.from('LOGGED'));
  await give('paste', 'image.png', png(40, 40));
  await message.press('Enter');
  await shows('Done.');
  await page.getByRole('log').getByText('image.png').waitFor();
  const picture = page.getByRole('img', { name: 'Attached image' });
  await eventually(async () => expect(await picture.evaluate((image) => image.naturalWidth)).toBe(40));
  expect(fake.newest()).toMatch(/LOGGED[^]*CART[^]*BEE/);
  expect(fake.requests[0].body.messages[0].content.at(-2).type).toBe('image');
});

test('commands work without a key, an unknown one stays, and Up recalls', async () => {
  const { page, message, shows, ask, controller, sent, button } = await openPanel();
  controller.update({ connected: false });
  await shows('is not an API key');
  await ask('/hel');
  await page.getByRole('region', { name: 'Help' }).getByText('/init').waitFor();
  await ask('/memory');
  await button('Write one').waitFor();
  await ask('/nope now');
  await shows('There is no command /nope.');
  await holds(message, '/nope now');
  expect(sent('connect')).toEqual([]);
  await message.fill('');
  for (const [key, text] of [
    ['Up', '/nope now'],
    ['Up', '/memory'],
    ['Down', '/nope now'],
    ['Down', ''],
  ]) {
    await message.press(`Arrow${key}`);
    await holds(message, text);
  }
});

test('Alt+Enter queues, a queued message moves and comes back, and Escape closes a menu first', async () => {
  const { page, ask, button, message, sent } = await openPanel({ script: [stall] });
  await ask();
  await button('Stop').waitFor();
  await message.fill('Later');
  await message.press('Alt+Enter');
  await button('Send at the next step').click();
  await button('Hold until the turn ends').waitFor();
  await button('Edit the queued message').click();
  await holds(message, 'Later');
  await message.fill('/');
  await page.getByRole('listbox', { name: 'Suggestions' }).waitFor();
  await message.press('Escape');
  await page.getByRole('listbox', { name: 'Suggestions' }).waitFor({ state: 'detached' });
  expect(sent('stop')).toEqual([]);
});

test('/model chooses the model, and a retry counts down until Stop', async () => {
  const { page, ask, button, shows, fake } = await openPanel({
    script: [{ status: 529, headers: { 'retry-after': '200' } }],
  });
  await ask('/model claude-haiku-4-5');
  await ask();
  const countdown = page.getByText(/overloaded.*Retrying in/).first();
  const first = await countdown.textContent();
  await eventually(async () => expect(await countdown.textContent()).not.toBe(first));
  await button('Stop').click();
  await shows('The last turn did not finish.');
  expect(await countdown.count()).toBe(0);
  expect(fake.requests.map(({ body }) => body.model)).toEqual([expect.stringContaining('claude-haiku-4-5')]);
});

test('compaction shows while it runs, and a notice offers Plan and Rewind', async () => {
  const { ask, shows, button, post, controller } = await openPanel({ script: ['Done.', stall] });
  await ask();
  await shows('Done.');
  const conversation = await controller.conversation();
  await conversation.whenIdle();
  await post([
    { type: 'item', item: { kind: 'notice', id: 'n', level: 'warning', text: 'Stuck.', offers: ['plan', 'rewind'] } },
  ]);
  await button('Plan').click();
  await eventually(() => expect(conversation.view.status.mode).toBe('plan'));
  await ask('/compact');
  await shows('Compacting the conversation');
});

test('"Needs your input" lies below the transcript, not over it', async () => {
  const { page, ask, button } = await openPanel({
    script: [[{ type: 'text', text: 'Line.\n\n'.repeat(80) }, bash('touch x')]],
  });
  await ask();
  await button('Allow').waitFor();
  await page.getByRole('log').hover();
  await page.mouse.wheel(0, -200);
  const jump = await page.getByRole('button', { name: 'Needs your input' }).boundingBox();
  const log = await page.getByRole('log').boundingBox();
  expect(jump.y).toBeGreaterThanOrEqual(log.y + log.height);
});
