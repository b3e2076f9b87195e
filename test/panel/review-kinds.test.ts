import { expect, test } from 'vitest';
import { eventually } from '../support/agent';
import { bash, edit, move, read, remove, write } from '../support/tools';
import { openPanel } from './page';

test('a move, a binary file, a change of line ends and a protected file each say what they are', async () => {
  const {
    page,
    ask,
    shows,
    button,
    exists,
    read: text,
  } = await openPanel({
    files: { 'old.txt': 'same\n', 'a.bin': Buffer.from([0, 1]), 'end.txt': 'x\n', 'dos.txt': 'x\r\n' },
    settings: { permissions: { allow: ['Bash'] } },
    script: [
      bash("printf 'x\\n' > dos.txt"),
      [read('end.txt'), edit('end.txt', 'x\n', 'x'), move('old.txt', 'new.txt'), remove('a.bin')],
      write('.vscode/tasks.json', '{}\n'),
      'Done.',
    ],
  });
  const card = (name) => page.getByRole('region', { name: `Change to ${name}` });
  await ask();
  await card('dos.txt').getByText('Changes line ends from CRLF to LF.').waitFor();
  await card('end.txt').getByText('Removes the newline at the end of the file.').waitFor();
  await card('new.txt').getByText('Moved from old.txt').waitFor();
  await card('a.bin').getByText('A binary file').waitFor();
  await shows('1 file needs a separate decision.');
  await button('Accept all').click();
  await shows('Not applied yet: 1 file');
  expect([text('end.txt'), text('new.txt'), exists('a.bin'), exists('.vscode')]).toEqual(['x', 'same\n', false, false]);
  await card('.vscode/tasks.json').getByRole('button', { name: 'Accept', exact: true }).click();
  await eventually(() => expect(text('.vscode/tasks.json')).toBe('{}\n'));
});

test('200 files are listed above an input that stays in view, and are one click', async () => {
  const names = Array.from({ length: 200 }, (_, index) => `f${index}.txt`);
  const { page, ask, shows, button, message, exists } = await openPanel({
    script: [names.map((name) => write(name, 'new\n')), 'Done.'],
  });
  await ask();
  await page.getByText('Not applied yet: 200 files').click();
  await page.getByRole('region', { name: 'Pending changes' }).getByText('f199.txt').scrollIntoViewIfNeeded();
  const box = await message.boundingBox();
  expect(box.y + box.height).toBeLessThan(page.viewportSize().height);
  expect(await page.locator('.card.change').count()).toBeLessThan(100);
  await button('Accept all').click();
  await button('Accept all').waitFor({ state: 'detached' });
  await shows('Done.');
  expect(names.filter((name) => !exists(name))).toEqual([]);
});

test('Undo rewind takes the message out of the input again, unless it was changed', async () => {
  const { page, ask, shows, button, message } = await openPanel({ script: ['Hello.'] });
  const holds = (text) => eventually(async () => expect(await message.inputValue()).toBe(text));
  await ask('Greet me');
  await shows('Hello.');
  for (const draft of ['', 'Greet us']) {
    await page.getByRole('log').getByText('Greet me').hover();
    await button('Rewind to here').click();
    await page.getByRole('button', { name: /^Rewind (files and |the )?conversation/ }).click();
    await holds('Greet me');
    if (draft) await message.fill(draft);
    await button('Undo rewind').click();
    await shows('Hello.');
    await holds(draft);
  }
});
