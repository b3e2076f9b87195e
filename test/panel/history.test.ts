import fs from 'node:fs';
import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually } from '../support/agent';
import { openPanel } from './page';

test('the list searches, renames, exports and deletes after asking', async () => {
  const { page, ask, shows, button, sent, agent } = await openPanel({
    script: ['Apples are red.', 'Pears are green.'],
  });
  await ask('first');
  await shows('Apples are red.');
  await ask('/clear');
  await page.getByText('Apples are red.').waitFor({ state: 'hidden' });
  await ask('second');
  await shows('Pears are green.');
  await ask('/resume');
  const history = page.getByRole('region', { name: 'History' });
  const row = (name) => history.getByRole('button', { name });
  await row('second').waitFor();
  await page.getByRole('textbox', { name: 'Search conversations' }).fill('are RED');
  await history.getByText('Apples are red.').waitFor();
  expect(await row('second').count()).toBe(0);

  await row('first').hover();
  await button('Rename').click();
  await page.keyboard.type('Orchard');
  await page.keyboard.press('Enter');
  await row('Orchard').hover();
  await button('Export as Markdown').click();
  await button('Delete…').click();
  await button('Cancel').click();
  expect([sent('exportMarkdown').length, sent('deleteConversation').length]).toEqual([1, 0]);

  await row('Orchard').click();
  await shows('1 of 1');
  await ask('/resume');
  await row('Orchard').hover();
  await button('Delete…').click();
  await button('Delete').click();
  await eventually(async () => expect(await agent.library.list()).toMatchObject([{ title: 'second' }]));
  await page.getByText('Apples are red.').waitFor({ state: 'detached' });
  await ask('/resume');
  await row('second').waitFor();
  await row('Orchard').waitFor({ state: 'hidden' });
});

test('all projects shows a moved one, which moves here when asked; a failure and a damaged log are named', async () => {
  const { page, ask, shows, button, agent, base, root } = await openPanel();
  const facts = [{ type: 'user', message: { text: 'Old words', attachments: [], chips: [] } }];
  await agent.store.log('moved').createWith(`${base}/before`, 'From before', facts);
  fs.mkdirSync(agent.store.log('broken').file);
  await ask('/resume');
  await shows(agent.store.log('broken').file);
  await page.getByRole('button', { name: 'Damaged conversation' }).click();
  await page.getByRole('alert').getByText('EISDIR').waitFor();
  expect(agent.store.log('broken').heldElsewhere).toBe(false);
  expect(await page.getByText('From before').count()).toBe(0);
  await button('All projects').click();
  await page.getByRole('button', { name: 'From before' }).click();
  await button('Move here').click();
  await shows('Old words');
  expect(agent.store.describe('moved').folder).toBe(root);
});

test('find reaches rows that are not drawn, and text that is folded', async () => {
  const notice = (index) => ({
    kind: 'reply',
    id: `r${index}`,
    text: index % 300 === 7 ? `A **needle** at ${index}` : 'Hay',
  });
  const panel = await openPanel({
    files: { 'a.txt': 'folded needle' },
    script: [call('Bash', { command: 'cat a.txt' }), 'Read.'],
  });
  const { page, ask, shows, post, message } = panel;
  await ask();
  await shows('Read.');
  await post(Array.from({ length: 600 }, (_, index) => ({ type: 'item', item: notice(index) })));
  await shows('Hay');
  await message.press('Control+f');
  await page.getByRole('textbox', { name: 'Find in conversation' }).fill('NEEDLE');
  await page.getByRole('search').getByText('folded needle').waitFor();
  const marked = () =>
    page.evaluate(`[...(CSS.highlights.get('found') ?? [])].map((range) => {
      const { top } = range.getBoundingClientRect();
      return top > 0 && top < innerHeight && range.startContainer.parentElement.closest('.row').textContent.trim();
    })`);
  for (const [count, text] of [
    ['2 of 3', 'A needle at 7'],
    ['3 of 3', 'A needle at 307'],
  ]) {
    await page.keyboard.press('Enter');
    await shows(count);
    await eventually(async () => expect(await marked()).toEqual([text]));
  }
  await page.keyboard.press('Escape');
  await eventually(async () => expect(await marked()).toEqual([]));
});

test('find reaches the end of a long reply, which is drawn in instalments', async () => {
  const { page, post, shows, message } = await openPanel();
  const texts = [`${'Straw.\n\n'.repeat(4000)}A needle.`, ...Array(100).fill('Hay')];
  await post(texts.map((text, index) => ({ type: 'item', item: { kind: 'reply', id: `r${index}`, text } })));
  await shows('Hay');
  await message.press('Control+f');
  await page.getByRole('textbox', { name: 'Find in conversation' }).fill('needle');
  const top = () => page.evaluate(`[...(CSS.highlights.get('found') ?? [])][0]?.getBoundingClientRect().top`);
  await eventually(async () => expect(await top()).toSatisfy((y) => y > 0 && y < 700));
  expect(await page.getByText('Straw.').count()).toBe(4000);
});

test('a message can be retried, edited and forked from', async () => {
  const { page, ask, shows, button, message, controller } = await openPanel({ script: ['Bad.', 'Good.', 'Fine.'] });
  await ask('One');
  await shows('Bad.');
  await button('Retry').click();
  await shows('Good.');
  await button('Edit message').click();
  await eventually(async () => expect(await message.inputValue()).toBe('One'));
  await ask('Two');
  await shows('Fine.');
  await button('Fork from here').click();
  await page.getByText('Fine.').waitFor({ state: 'hidden' });
  await eventually(async () => expect(await message.inputValue()).toBe('Two'));
  expect(controller.shownStatus.title).toBe('Fork: One');
});
