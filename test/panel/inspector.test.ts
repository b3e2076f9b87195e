import { expect, test } from 'vitest';
import { eventually } from '../support/agent';
import { openPanel } from './page';

const files = { 'CLAUDE.md': 'Be <b>brief</b>.' };

test('the meter opens five layers, and an item shows its file and its text as text', async () => {
  const { page, ask, shows, button, sent, at } = await openPanel({ files, script: ['Done.'] });
  await ask();
  await page.getByRole('button', { name: /^Context used/ }).click();
  await shows('because it was the first request');
  expect(await page.locator('.layer-name').allTextContents()).toEqual([
    'System prompt',
    'Instructions',
    'Tools',
    'Surroundings',
    'Messages',
  ]);
  await page.getByRole('button', { name: /^Instructions 1 item/ }).click();
  await shows('For this project');
  expect(sent('inspectItem')).toEqual([]);
  await page.getByRole('button', { name: /^CLAUDE.md/ }).click();
  await shows('Be <b>brief</b>.');
  await button('Open CLAUDE.md').click();
  await eventually(() => expect(sent('openFile')).toMatchObject([{ path: at('CLAUDE.md') }]));
});

test('/context works before the first message, /cost opens at the cost, and Escape returns to the input', async () => {
  const { page, ask, shows, message } = await openPanel({ files, script: ['One.'] });
  await ask('/context');
  await shows('will go with your first message');
  await page.keyboard.press('Escape');
  await ask('First');
  await shows('One.');
  await ask('/cost');
  const turns = page.getByRole('list', { name: 'Cost by turn' });
  await turns.getByText('1 request').waitFor();
  await page.locator('h2:focus', { hasText: /^Cost <?\$0\.\d\d/ }).waitFor();
  await page.keyboard.press('Escape');
  await turns.waitFor({ state: 'detached' });
  await message.and(page.locator(':focus')).waitFor();
});
