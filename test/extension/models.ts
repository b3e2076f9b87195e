import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { call } from '../fake/server';
import { BEHIND_PROXY, startProxy, startServer } from '../support/wire';
import { eventually, test } from './harness';

const set = (name, value) => vscode.workspace.getConfiguration().update(name, value, vscode.ConfigurationTarget.Global);

test("one of VS Code's language models runs a tool, is stopped, and hands back to Anthropic", async (scene) => {
  scene.write({ 'a.txt': 'the contents\n' });
  const requests = [];
  const replies = [
    [new vscode.LanguageModelToolCallPart('c1', 'Read', { file_path: scene.at('a.txt') })],
    ['It is ', 'read.'].map((text) => new vscode.LanguageModelTextPart(text)),
  ];
  const provider = vscode.lm.registerLanguageModelChatProvider('scripted', {
    provideLanguageModelChatInformation: () => [
      {
        id: 'one',
        name: 'One',
        family: 'one',
        version: '1',
        maxInputTokens: 90_000,
        maxOutputTokens: 4000,
        capabilities: { toolCalling: true },
      },
    ],
    async provideLanguageModelChatResponse(_model, messages, { tools }, progress, token) {
      requests.push({ messages, tools, token });
      const parts = replies.shift() ?? (await new Promise(() => {}));
      for (const part of parts) progress.report(part);
    },
    provideTokenCount: async () => 1,
  });
  const conversation = await scene.redline.chat.controller.conversation();
  const send = (text) => conversation.send({ text, attachments: [], chips: [] });
  try {
    await set('redline.provider', 'vscode');
    await eventually(() => assert.equal(conversation.view.status.model, 'scripted/one'));
    assert.equal(conversation.view.status.models[0].contextTokens, 90_000);
    send('Read it.');
    await conversation.whenIdle();
    assert.deepEqual(scene.notices(), []);
    assert.equal([...conversation.view.items.values()].at(-1).text, 'It is read.');
    assert.ok(requests[0].tools.some(({ name, inputSchema }) => name === 'Read' && inputSchema.properties.file_path));
    const [result] = requests[1].messages.at(-1).content;
    assert.equal(result.callId, 'c1');
    assert.match(result.content[0].value, /the contents/);
    assert.ok(conversation.view.status.contextTokens > 1000);

    send('Never answer.');
    await eventually(() => assert.equal(requests.length, 3));
    await scene.handle({ type: 'stop' });
    await conversation.whenIdle();
    assert.deepEqual(scene.fake.requests, []);
  } finally {
    await set('redline.provider', undefined);
    provider.dispose();
  }
  await scene.turn();
  assert.equal(scene.fake.requests[0].body.model, 'claude-opus-5-6');
});

test("model and fetch traffic go through the editor's proxy", async (scene) => {
  const proxy = await startProxy();
  const page = await startServer({ pages: { '/': { greeting: 'from the page' } } });
  process.env.ANTHROPIC_BASE_URL = scene.fake.url.replace('127.0.0.1', BEHIND_PROXY);
  const conversation = await scene.redline.chat.controller.conversation();
  const url = `http://${BEHIND_PROXY}:${page.port}/`;
  try {
    await set('http.proxy', proxy.url);
    const fetch = call('WebFetch', { url, prompt: 'Read it.' });
    const turn = scene.turn(fetch);
    const { id } = await eventually(() => conversation.view.status.prompts[0] ?? assert.fail('no prompt is waiting'));
    await scene.handle({ type: 'answer', id, choice: 'allow', files: [] });
    await turn;
    assert.match(scene.fake.resultOf(fetch).text, /from the page/);
    for (const each of [url, process.env.ANTHROPIC_BASE_URL]) assert.ok(proxy.asked.includes(new URL(each).host));
  } finally {
    await set('http.proxy', undefined);
    proxy.close();
    page.close();
  }
});

test('a changed setting holds from the next request on', async ({ turn, fake }) => {
  await turn();
  try {
    await set('redline.cacheLifetime', '5m');
    await turn();
  } finally {
    await set('redline.cacheLifetime', undefined);
  }
  await turn();
  assert.deepEqual(
    fake.requests.map(({ body }) => body.cache_control.ttl),
    ['1h', undefined, '1h'],
  );
});
