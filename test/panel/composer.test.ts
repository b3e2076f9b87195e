import { expect, test } from 'vitest';
import { eventually } from '../support/agent';
import { openPanel } from './page';

test('Enter belongs to the input method while it composes, and Shift+Enter is a newline', async () => {
  const { page, message, sent } = await openPanel({ script: ['Done.'] });
  await message.fill('one');
  await message.press('Shift+Enter');
  const input = await page.context().newCDPSession(page);
  await input.send('Input.imeSetComposition', { text: 'Việt', selectionStart: 4, selectionEnd: 4 });
  await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
  await input.send('Input.insertText', { text: 'Việt Nam' });
  await message.press('Enter');
  await eventually(() => expect(sent('send')).toMatchObject([{ text: 'one\nViệt Nam' }]));
  expect(await message.inputValue()).toBe('');
});

test('a message queues during a turn, and Escape stops the turn', async () => {
  const { ask, button, message, shows } = await openPanel({ script: [{ content: [], fault: 'stall' }] });
  await ask();
  await button('Stop').waitFor();
  await ask('And then this');
  await button('Remove from the queue').click();
  await button('Remove from the queue').waitFor({ state: 'detached' });
  await message.press('Escape');
  await shows('Stopped.');
  await button('Continue').waitFor();
});

test('history brings back a conversation with its draft', async () => {
  const { page, ask, shows, message, controller, sent } = await openPanel({ script: ['First answer.'] });
  await ask('Tiếng Việt');
  await shows('First answer.');
  await message.fill('half a thought');
  await eventually(() => expect(sent('saveDraft').at(-1)?.text).toBe('half a thought'));
  await controller.receive({ type: 'newConversation' });
  await shows('Work with Redline');
  await controller.receive({ type: 'openScreen', screen: 'history' });
  await page.getByRole('button', { name: 'Tiếng Việt' }).waitFor();
  await page.keyboard.type('tieng\n');
  await shows('First answer.');
  await eventually(async () => expect(await message.inputValue()).toBe('half a thought'));
});

test('the pickers and Shift+Tab set the conversation', async () => {
  const { page, message, controller, sent } = await openPanel();
  const { view } = await controller.conversation();
  await message.press('Shift+Tab');
  await page.getByRole('combobox', { name: 'Mode', exact: true }).locator('[slot]', { hasText: 'Accept' }).waitFor();
  await page.getByRole('combobox', { name: 'Model' }).click();
  await eventually(async () => expect((await page.getByRole('listbox').boundingBox()).height).toBeGreaterThan(100));
  await page.getByRole('option', { name: 'Sonnet 5.6' }).click();
  await eventually(() => expect(view.status).toMatchObject({ mode: 'acceptEdits', model: 'claude-sonnet-5-6' }));
  expect([sent('cycleMode').length, sent('setModel').length]).toEqual([1, 1]);
});

test('without a key the message stays in the box', async () => {
  const { ask, shows, message, controller, sent } = await openPanel();
  controller.update({ connected: false });
  await shows('is not an API key');
  await ask('Keep me');
  await eventually(() => expect(sent('connect')).toHaveLength(1));
  expect([await message.inputValue(), sent('send')]).toEqual(['Keep me', []]);
});

test('the / menu has a command that was saved a moment ago, whatever its letters', async () => {
  const { page, message, write } = await openPanel({});
  await message.waitFor();
  write('.claude/commands/prüfen.md', 'Check it.');
  await message.pressSequentially('/prü');
  await page.getByRole('option', { name: '/prüfen' }).click();
  expect(await message.inputValue()).toBe('/prüfen ');
});
