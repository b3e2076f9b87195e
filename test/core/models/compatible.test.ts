import { expect, test } from 'vitest';
import { call, FAKE_KEY, say, think } from '../../fake/server';
import { eventually, startAgent } from '../../support/agent';
import { writeFiles } from '../../support/scratch';
import { serve } from './serve';

const listing = (...data) => ({ '/v1/models': { data } });
const TWO = listing({ id: 'nomic-embed-text' }, { id: 'small' }, { id: 'coder' });
const envFor = ({ url }, provider = 'ollama') => ({ REDLINE_PROVIDER: provider, REDLINE_BASE_URL: url });

test.each([
  ['ollama', { ...listing({ id: 'coder' }), '/api/ps': { models: [{ name: 'coder', context_length: 64_000 }] } }],
  [
    'lmstudio',
    { ...listing({ id: 'coder' }), '/api/v0/models': { data: [{ id: 'coder', loaded_context_length: 64_000 }] } },
  ],
  ['llamacpp', { ...listing({ id: 'coder' }), '/props': { default_generation_settings: { n_ctx: 64_000 } } }],
  ['openrouter', listing({ id: 'chatty', supported_parameters: [] }, { id: 'coder', context_length: 64_000 })],
  ['litellm', listing({ id: 'coder', max_input_tokens: 64_000 })],
])('%s gives its models and their size, and gets a plain request with no secret', async (provider, pages) => {
  const server = await serve({ pages });
  const env = { ...envFor({ url: `${server.url}/v1` }, provider), ANTHROPIC_CUSTOM_HEADERS: 'X-Own: stray' };
  const { turn, status, items } = await startAgent({ env, effort: 'high' });
  await eventually(() => expect(status()).toMatchObject({ model: 'coder', models: [{ contextTokens: 64_000 }] }));
  await turn();
  expect(items().map(({ kind }) => kind)).toEqual(['user', 'reply']);
  const [{ url, body }] = server.posts();
  expect(Object.keys(body).sort()).toEqual(['max_tokens', 'messages', 'model', 'stream', 'system', 'tools']);
  expect([url, body.model, body.max_tokens]).toEqual(['/v1/messages', 'coder', 16_000]);
  expect(JSON.stringify(body)).not.toContain('cache_control');
  expect(server.headers()).not.toMatch(new RegExp(`stray|${FAKE_KEY}`));
});

test('a server with Claude under another name keeps the model, and gets its own key', async () => {
  const server = await serve({ pages: listing({ id: 'first' }, { id: 'anthropic/claude-opus-5.6' }) });
  await (await startAgent({ env: { ...envFor(server, 'openrouter'), REDLINE_API_KEY: 'routed' } })).turn();
  expect(server.posts()).toMatchObject([
    { headers: { authorization: 'Bearer routed' }, body: { model: 'anthropic/claude-opus-5.6' } },
  ]);
});

test('a server that lists nothing needs a named model', async () => {
  const server = await serve();
  const { turn, notices, handle } = await startAgent({ env: envFor(server) });
  await turn();
  expect(notices().join()).toContain('lists no model');
  await handle({ type: 'setModel', model: 'named' });
  await turn();
  expect(server.posts()).toMatchObject([{ body: { model: 'named' } }]);
});

test('a change of provider drops earlier thinking for good, there and back, also after a reload', async () => {
  const server = await serve({ pages: TWO, replies: [[{ ...think('Local.'), signature: 'foreign' }, say('Hi.')]] });
  const { turn, home, fake, notices, status, conversation, open } = await startAgent();
  await turn([think('Signed.'), call('ToolSearch', { query: 'select:WebFetch' })]);
  writeFiles(home, { '.claude/settings.json': { env: envFor(server) } });
  await turn();
  expect(status().model).toBe('small');
  expect(JSON.stringify(server.posts()[0].body)).not.toMatch(/"thinking"|defer_loading|tool_reference|"caller"/);
  expect(server.posts()[0].body.tools.at(-1).name).toBe('WebFetch');
  expect(notices()).toEqual([expect.stringContaining('provider has changed')]);

  await conversation.close();
  writeFiles(home, { '.claude/settings.json': {} });
  const again = await open(conversation.id);
  await again.turn();
  expect(fake.requests.at(-1).body.model).toBe('claude-opus-5-6');
  expect(JSON.stringify(fake.requests.at(-1).body.messages)).not.toContain('"thinking"');
  expect(again.notices()).toHaveLength(2);
});

test("the classifier and a subagent's alias use the conversation's model, and WebSearch says that it cannot run", async () => {
  const server = await serve({ pages: TWO });
  const settings = { permissions: { allow: ['WebSearch'] } };
  const { turn, items } = await startAgent({ env: envFor(server), model: 'coder', mode: 'auto', settings });
  server.replies.push(
    [call('Bash', { command: 'node -e 1' })],
    [say('{"reason": "Harmless.", "verdict": "allow"}')],
    [call('Agent', { description: 'Look', prompt: 'Look.', model: 'haiku' })],
    [say('Looked.')],
    [call('WebSearch', { query: 'weather' })],
  );
  await turn();
  expect(server.posts().map(({ body }) => body.model)).toEqual(Array(6).fill('coder'));
  expect(items('tool')[0].state).toBe('done');
  expect(JSON.stringify(server.posts().at(-1).body.messages.at(-1))).toContain('Ollama has no web search');
});

test('the size that a model was loaded with replaces the assumed one, and a small one is pointed out once', async () => {
  const pages = listing({ id: 'coder' });
  const server = await serve({ pages });
  const { turn, status, notices } = await startAgent({ env: envFor(server) });
  await turn();
  expect(status().models[0].contextTokens).toBe(32_768);
  pages['/api/ps'] = { models: [{ name: 'coder', context_length: 4096 }] };
  await turn();
  await turn();
  expect(notices()).toEqual([expect.stringContaining('context of 4096 tokens')]);
});
