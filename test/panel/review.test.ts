import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually } from '../support/agent';
import { openPanel } from './page';

const lines = (first, last) => `let a = ${first};\n${'//\n'.repeat(10)}let z = ${last};\n`;
async function withTwoHunks(...after) {
  const panel = await openPanel({
    files: { 'a.js': lines(1, 1) },
    script: [call('Read', { file_path: 'a.js' }), call('Write', { file_path: 'a.js', content: lines(2, 2) }), ...after],
    fakeOptions: { otherwise: 'Done.' },
  });
  await panel.ask();
  return panel;
}

test('hunks are decided one by one', async () => {
  const { page, shows, button, read } = await withTwoHunks();
  await shows('Not applied yet: 1 file');
  await page.locator('.hunk').last().locator('ins .hljs-number').waitFor();
  expect(await page.locator('ins .changed').allTextContents()).toEqual(['2', '2']);
  await button('Reject hunk').first().click();
  await eventually(async () => expect(await button('Accept hunk').count()).toBe(1));
  await button('Accept hunk').click();
  await button('Accept all').waitFor({ state: 'detached' });
  expect(read('a.js')).toBe(lines(1, 2));
});

test('a comment on a line and a reason reach the model', async () => {
  const { page, shows, button, fake, ask } = await withTwoHunks();
  await shows('Not applied yet');
  await button('Comment on line 12').click();
  await page.keyboard.type('Why two?\n');
  await eventually(() => expect(fake.newest()).toMatch(/let z = 2;.*Why two\?/s));
  await button('Reject with a reason').click();
  await page.keyboard.type('Too big\n');
  await button('Reject all').waitFor({ state: 'detached' });
  await ask();
  await eventually(() => expect(fake.whole()).toContain('Too big'));
});

test('a hunk that collides with the user is stale, and can be dropped', async () => {
  const { shows, button, write, read, controller } = await withTwoHunks();
  await shows('Not applied yet');
  write('a.js', lines(7, 1));
  await (await controller.conversation()).review.refresh();
  await button('Drop').click();
  await button('Drop').waitFor({ state: 'detached' });
  await button('Accept all').click();
  await eventually(() => expect(read('a.js')).toBe(lines(7, 2)));
});

test('one click accepts the files and runs the command', async () => {
  const { button, read } = await withTwoHunks(call('Bash', { command: 'cp a.js b.js' }));
  await button('Accept 1 file and run cp a.js b.js').click();
  await eventually(() => expect(read('b.js')).toBe(lines(2, 2)));
});

test('after a rejected hunk the command is sent back', async () => {
  const { button, shows, exists } = await withTwoHunks(call('Bash', { command: 'cp a.js b.js' }));
  await button('Deny').waitFor();
  await button('Reject hunk').first().click();
  await button('Run with what I kept').waitFor();
  await button('Send back').click();
  await shows('Done.');
  expect(exists('b.js')).toBe(false);
});

test('a prompt shows hidden characters, and neither typing nor an early click answers it', async () => {
  const { page, ask, shows, button, message, sent } = await openPanel({
    script: [call('Bash', { command: 'touch a\u202Eb' }), 'Done.'],
  });
  await page.evaluate(`new MutationObserver((_, observer) => {
    const button = document.querySelector('.prompt vscode-button');
    if (button) { button.click(); observer.disconnect(); }
  }).observe(document.body, { childList: true, subtree: true })`);
  await ask();
  await shows('touch aU+202Eb');
  await button('Allow').click({ trial: true });
  await page.keyboard.type('y 1 ');
  expect([await message.inputValue(), sent('answer')]).toEqual(['y 1 ', []]);
  await button('Deny').click();
  await shows('Done.');
});

test('a huge diff is drawn as the reader reaches it', async () => {
  const content = Array.from({ length: 5000 }, (_, n) => `let v${n};\n`).join('');
  const { page, ask, shows } = await openPanel({ script: [call('Write', { file_path: 'b.js', content }), 'Done.'] });
  await ask();
  await shows('let v4999;');
  expect(await page.locator('.diff-line').count()).toBeLessThan(500);
});
