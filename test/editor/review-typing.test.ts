import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually } from './driver';
import { capitalise, spaced, startReview } from './driver/review';

test('what is typed on the proposed side is what every Accept writes', async () => {
  const editor = await startReview({
    files: { 'a.txt': spaced('ant', 'bee', 'cat').replaceAll('\n', '\r\n'), 'b.txt': 'dog\n', 'c.txt': 'eel\n' },
    settings: { 'files.trimTrailingWhitespace': true },
  });
  const { page, fake, holds, type } = editor;
  async function typeAtEnd(name, text) {
    await editor.openDiff(name);
    await editor.goToLine(1);
    await editor.press('End');
    await type(text);
  }
  await editor.turn(...capitalise('a.txt', 'ant'), ...capitalise('b.txt', 'dog'));

  // Saving on the way must not trim the space, and closing must not ask.
  await typeAtEnd('a.txt', ' and ');
  await editor.cardAdds('a.txt', ['ANT and ']);
  await type('more');
  await editor.cardAdds('a.txt', ['ANT and more']);
  await page.locator('.tab.dirty').waitFor({ state: 'hidden' });
  await editor.command('View: Close Editor');
  await editor.activeTab.waitFor({ state: 'hidden' });

  // The agent edits the file in the middle of a run of keys.
  await editor.openDiff('a.txt');
  const edit = call('Edit', { file_path: 'a.txt', old_string: 'cat', new_string: 'CAT' });
  const first = fake.requests.length;
  let typed = '';
  fake.script(() => eventually(() => expect(typed.length).toBeGreaterThan(5)).then(() => edit), 'Edited.');
  await editor.send('Go on.');
  await eventually(() => expect(fake.requests.length).toBeGreaterThan(first));
  expect(fake.newest(first).match(/altered your/g)).toHaveLength(1);
  expect(fake.newest(first)).toContain('-ANT\n+ANT and more\n');
  await editor.goToLine(4);
  while (!fake.resultOf(edit) || typed.length < 20) {
    typed += typed.length % 10;
    await page.keyboard.type(typed.at(-1), { delay: 50 });
  }
  await editor.sees('Edited.');
  await editor.cardAdds('a.txt', ['ANT and more', `${typed}bee`, 'CAT']);
  await editor.showsText(spaced('ANT and more', `${typed}bee`, 'CAT'));
  await type('!');
  await editor.titleButton('Accept File').click();
  await holds('a.txt', spaced('ANT and more', `${typed}!bee`, 'CAT').replaceAll('\n', '\r\n'));

  await typeAtEnd('b.txt', 'S');
  await editor.button('Accept all').click();
  await holds('b.txt', 'DOGS\n');

  fake.script(...capitalise('c.txt', 'eel'), call('Bash', { command: 'touch ran' }), 'Ran it.');
  await editor.send('Once more.');
  await editor.sees('Run this command?');
  await typeAtEnd('c.txt', 'S');
  await editor.panel.getByRole('button', { name: /^(Accept 1 file and run|Run with what I kept)/ }).click();
  await holds('c.txt', 'EELS\n');
  await editor.activeTab.waitFor({ state: 'hidden' });
  expect(await page.locator('.monaco-dialog-box, .notification-toast').count()).toBe(0);
});

test('unsaved typing in a file under review merges or collides, and format-on-save is reported', async () => {
  const editor = await startReview({
    files: { 'a.txt': spaced('ant', 'bee', 'cat', 'dog'), 'b.json': '{\n    "a": 1\n}\n' },
    settings: { 'editor.formatOnSave': true, 'editor.detectIndentation': false },
  });
  const { cardButton, fake, holds, type } = editor;
  const stale = editor.card('a.txt').getByRole('group', { name: /^Stale hunk/ });
  const staleCount = (count) => eventually(async () => expect(await stale.count()).toBe(count));
  await editor.turn(...capitalise('a.txt', 'bee', 'cat', 'dog'));
  await editor.openFile('a.txt');
  for (const line of [1, 7, 10]) {
    await editor.goToLine(line);
    await type('my ');
  }
  await staleCount(2);
  await cardButton('a.txt', 'Compare').first().click();
  await editor.activeTab.filter({ hasText: 'colliding' }).waitFor();
  await editor.showsText(spaced('ant', 'BEE', 'CAT', 'DOG'));
  await cardButton('a.txt', 'Drop').first().click();
  await staleCount(1);
  fake.script(...capitalise('a.txt', 'dog'), 'Redone.');
  await cardButton('a.txt', 'Redo').click();
  await editor.sees('Redone.');
  expect(fake.whole()).toContain('Redo the change to a.txt');
  expect(editor.read('a.txt')).toBe(spaced('ant', 'bee', 'cat', 'dog'));
  await editor.button('Accept all').click();
  await holds('a.txt', spaced('my ant', 'BEE', 'my cat', 'my DOG'));

  await editor.openFile('b.json');
  // The formatter is there once it can mend a line.
  await editor.goToLine(2);
  await type(' ');
  await eventually(async () => {
    await editor.press('ControlOrMeta+Shift+i');
    expect(await editor.editorText()).toContain('\n    "a": 1');
  });
  await editor.turn(
    call('Read', { file_path: 'b.json' }),
    call('Edit', { file_path: 'b.json', old_string: '"a": 1', new_string: '"a":2' }),
  );
  await editor.button('Accept all').click();
  await eventually(() => expect(editor.read('b.json')).toContain('"a": 2'));
  await editor.button('Accept all').waitFor({ state: 'hidden' });
  expect(await editor.turn()).toMatch(/Saving b.json also changed this:\n.*\n-\s+"a":2\n\+\s+"a": 2/);
});
