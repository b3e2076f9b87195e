import fs from 'node:fs';
import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually, startEditor } from './driver';

const bash = (command) => call('Bash', { command });

test('a plan opens beside the work, and its unsaved edit and its comments reach the model', async () => {
  const exit = call('ExitPlanMode', { plan: '# Greeting\n\n1. Write hello.txt\n2. Stop' });
  let present;
  const presented = new Promise((resolve) => (present = () => resolve(exit)));
  const editor = await startEditor({
    files: { 'notes.txt': '' },
    settings: { 'files.autoSave': 'off' },
    script: [() => presented, call('Write', { file_path: 'hello.txt', content: 'hi' }), 'It is written.'],
  });
  const { page } = editor;
  await editor.openChat();
  await editor.send('/plan greet');
  await editor.openFile('notes.txt');
  await editor.type('before');
  present();
  const plan = page.locator('.editor-instance .monaco-editor[data-uri*="/plan-"]').first();
  await plan.getByText('hello.txt').waitFor();
  await editor.type(' after');
  await eventually(async () => expect(await editor.editorText()).toBe('before after'));

  async function comment(line, text) {
    await plan.locator('.view-line', { hasText: line }).click();
    await editor.command('Comments: Add Comment on Current Selection');
    await plan.locator('.review-widget .monaco-editor.focused').waitFor();
    await editor.type(text);
    await plan.locator('.monaco-button:not(.disabled)', { hasText: 'Add Comment' }).click();
    await editor.sees(text);
    await plan.locator('.comment-body', { hasText: text }).waitFor();
  }
  await plan.locator('.view-line', { hasText: 'Stop' }).click();
  await editor.press('End');
  await editor.type(' politely');
  await editor.sees('Stop politely');
  await comment('Greeting', 'Never mind');
  await plan.getByLabel('Delete Comment').click();
  await editor.transcript.getByText('Never mind').waitFor({ state: 'detached' });
  await comment('hello.txt', 'Keep it short');
  const file = new URL(await plan.getAttribute('data-uri')).pathname;
  expect(fs.readFileSync(file, 'utf8')).not.toContain('politely');

  await editor.button('Yes, accept edits').click();
  await editor.sees('It is written.');
  expect(editor.fake.resultOf(exit).text).toMatch(
    /approved.*Accept edits.*2\. Stop politely\n\nTheir comment on "1\. Write hello\.txt": Keep it short$/s,
  );
  expect(editor.read('hello.txt')).toBe('hi');
  await page.locator('.tab', { hasText: 'plan-' }).waitFor({ state: 'detached' });
  expect(fs.readFileSync(file, 'utf8')).toContain('politely');
});

test("a repository's rule waits for both kinds of trust, and a rule saved by Always holds after a reload", async () => {
  const editor = await startEditor({
    trusted: false,
    files: { '.claude/settings.json': { permissions: { allow: ['Bash(mkdir *)'] } } },
    script: [bash('mkdir made'), bash('touch one'), 'First done.', bash('touch two'), 'Second done.'],
  });
  const trustCard = editor.panel.getByRole('region', { name: 'Folder trust' });
  await editor.openChat();
  await editor.panel.getByText('Restricted Mode').waitFor();
  expect(await trustCard.count()).toBe(0);
  await editor.trust();
  await trustCard.getByText('Bash(mkdir *)').waitFor();

  await editor.send('go');
  await editor.sees('mkdir is not allowed by any rule.');
  await editor.button('1 untrusted setting').click();
  await editor.button('Trust').click();
  await editor.sees('touch is not allowed by any rule.');
  expect(editor.exists('made')).toBe(true);

  await editor.button('Don’t ask again').click();
  await editor.panel.getByRole('textbox', { name: 'Rule' }).fill('Bash(touch *)');
  await editor.button('Always allow').click();
  await editor.sees('First done.');
  expect(JSON.parse(editor.read('.claude/settings.local.json')).permissions.allow).toEqual(['Bash(touch *)']);

  await editor.reload();
  await editor.sees('First done.');
  await editor.send('again');
  await editor.sees('Second done.');
  expect([editor.exists('two'), await trustCard.count()]).toEqual([true, 0]);

  editor.write('.claude/settings.json', '{\n"a": 1\n"b": 2}');
  await editor.button('Open').click();
  await editor.page.locator('.statusbar').getByText('Ln 3, Col 1').waitFor();
});
