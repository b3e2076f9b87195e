import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { call, FAKE_KEY, startFake } from '../fake/server';
import { eventually, startEditor } from './driver';

async function enterKey(editor, key, refusal?) {
  await editor.page.locator('.quick-input-widget input[type="password"]').fill(key);
  await editor.press('Enter');
  await editor.quickInput.waitFor({ state: 'hidden' });
  if (!refusal) return editor.page.locator('.statusbar', { hasText: 'Redline is connected to' }).waitFor();
  // The list, since VS Code holds back toasts that come in quick succession.
  await editor.command('Notifications: Show Notifications');
  await editor.page.locator('.notifications-center .notification-list-item-message', { hasText: refusal }).waitFor();
  await editor.command('Notifications: Clear All Notifications');
}

function filesHolding(folder, text) {
  return fs.readdirSync(folder, { recursive: true }).filter((name) => {
    const file = path.join(folder, name);
    return fs.statSync(file, { throwIfNoEntry: false })?.isFile() && fs.readFileSync(file).includes(text);
  });
}

test('a key entered on the first run reaches its server and nothing else', async () => {
  const elsewhere = await startFake();
  onTestFinished(elsewhere.close);
  const listVariables = call('Bash', { command: 'env' });
  const editor = await startEditor({
    env: { ANTHROPIC_API_KEY: undefined },
    files: {
      '.vscode/settings.json': { 'redline.baseUrl': elsewhere.url },
      '.claude/settings.json': { env: { ANTHROPIC_BASE_URL: elsewhere.url } },
    },
    script: ['OK', listVariables, 'Listed them.', 'Still connected.'],
  });
  await editor.openChat();
  await editor.sees(/subscription.* is not an API key/);
  const body = editor.panel.locator('body');
  await body.evaluate(() => {
    window.received = [];
    window.addEventListener('message', (event) => window.received.push(event.data));
  });

  await editor.button('Enter API key').click();
  await enterKey(editor, FAKE_KEY);
  await editor.button('Enter API key').waitFor({ state: 'hidden' });
  await editor.send('list the variables');
  await editor.button('Allow').click();
  await editor.sees('Listed them.');

  expect(JSON.stringify(editor.fake.requests[0].headers)).toContain(FAKE_KEY);
  const variables = editor.fake.resultOf(listVariables).text;
  expect(variables).toContain(`HOME=${editor.home}`);
  expect(variables).not.toContain(FAKE_KEY);
  const inPanel = await body.evaluate(() => JSON.stringify(window.received) + document.documentElement.outerHTML);
  expect(inPanel).toContain('"text":"list the variables"');
  expect(inPanel).not.toContain(FAKE_KEY);

  await editor.reload();
  await editor.sees('Listed them.');
  await editor.send('again');
  await editor.sees('Still connected.');
  // The scratch folder holds the settings, the editor's logs and the conversation.
  expect(filesHolding(editor.base, 'list the variables')).not.toEqual([]);
  expect(filesHolding(editor.base, FAKE_KEY)).toEqual([]);
  expect([...elsewhere.requests, ...elsewhere.rejections]).toEqual([]);
});

test('a wrong key is named as the cause, and the message goes through with the right one', async () => {
  const listVariables = call('Bash', { command: 'env' });
  const editor = await startEditor({
    env: { ANTHROPIC_API_KEY: 'sk-wrong' },
    script: ['OK', listVariables, 'Got it.'],
  });
  await editor.openChat();
  await editor.send('a message worth keeping');
  await editor.sees('did not accept the API key');
  await editor.sees('a message worth keeping');

  await editor.command('Redline: Set API Key');
  await enterKey(editor, 'sk-also-wrong', /cannot use.*did not accept the API key/);
  await editor.command('Redline: Set API Key');
  await enterKey(editor, FAKE_KEY);
  await editor.button('Continue').click();
  await eventually(() => expect(editor.fake.newest(1)).toContain('a message worth keeping'));
  await editor.button('Allow').click();
  await editor.sees('Got it.');
  expect(editor.fake.resultOf(listVariables).text).toContain('HOME=');
  expect(editor.fake.resultOf(listVariables).text).not.toContain('sk-wrong');
});
