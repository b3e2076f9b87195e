import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ANTHROPIC_URL } from '../../../src/agent/model/connection';
import { Routes } from '../../../src/agent/model/routes';
import { Settings } from '../../../src/context/settings/settings';
import { Credentials } from '../../../src/hosts/vscode/credentials';
import { FAKE_KEY } from '../../fake/server';
import { eventually, startAgent } from '../../support/agent';
import { writeFiles } from '../../support/scratch';
import { serve } from './serve';

const GATEWAY = 'https://gateway.example/team';
const NO_KEY = { ANTHROPIC_API_KEY: '' };

/** Decides on a route, and sends nothing. */
function inEditor(env, baseUrl = '', provider = '') {
  const stored = new Map();
  const credentials = new Credentials({
    get: async (name) => stored.get(name),
    store: async (name, value) => void stored.set(name, value),
    delete: async (name) => void stored.delete(name),
  });
  const routes = new Routes({ HOME: process.env.HOME, ...env }, async () => new Settings([], [], []), {
    provider: () => provider,
    baseUrl: () => baseUrl,
    storedKey: (url) => credentials.get(url),
    languageModels: undefined,
  });
  const route = async () => JSON.parse((await routes.routeTo(await routes.target()))?.key ?? '{}');
  return { credentials, route, stored };
}

test.each([
  [undefined, '', ANTHROPIC_URL],
  [undefined, `${ANTHROPIC_URL}/`, ANTHROPIC_URL],
  [GATEWAY, '', GATEWAY],
  [GATEWAY, `${GATEWAY}/`, GATEWAY],
  [undefined, GATEWAY, undefined],
  [GATEWAY, ANTHROPIC_URL, undefined],
  [GATEWAY, 'https://gateway.example/other', undefined],
  [GATEWAY, 'http://gateway.example/team', undefined],
])("with ANTHROPIC_BASE_URL %s and the setting '%s', the environment's key goes to %s", async (url, setting, to) => {
  for (const name of ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'])
    expect((await inEditor({ [name]: 'inherited', ANTHROPIC_BASE_URL: url }, setting).route()).baseUrl).toBe(to);
});

test("a stored key wins, stays with its origin without the environment's headers, and can be removed", async () => {
  const env = { ANTHROPIC_AUTH_TOKEN: 'inherited', ANTHROPIC_CUSTOM_HEADERS: 'X-Team: a' };
  const usual = inEditor(env);
  await usual.credentials.store(ANTHROPIC_URL, 'stored');
  expect(await usual.route()).toMatchObject({ credential: { apiKey: 'stored' }, headers: { 'X-Team': 'a' } });
  expect(await usual.credentials.remove(GATEWAY)).toBe(false);
  expect(await usual.credentials.remove(ANTHROPIC_URL)).toBe(true);
  expect((await usual.route()).credential).toEqual({ authToken: 'inherited' });

  const other = inEditor(env, GATEWAY);
  await other.credentials.store(ANTHROPIC_URL, 'stored');
  expect(await other.route()).toEqual({});
  await other.credentials.store(GATEWAY, 'its-own');
  expect(await other.route()).toEqual({ baseUrl: GATEWAY, credential: { apiKey: 'its-own' }, headers: {} });
});

test('REDLINE_API_KEY goes only to the server that the environment names', async () => {
  const env = { REDLINE_PROVIDER: 'openrouter', REDLINE_API_KEY: 'routed' };
  expect((await inEditor(env).route()).apiKey).toBe('routed');
  expect((await inEditor(env, GATEWAY).route()).apiKey).toBeUndefined();
  expect((await inEditor(env, '', 'ollama').route()).apiKey).toBeUndefined();
});

test('a wrong address, provider or size is named', async () => {
  await expect(inEditor({}, 'gateway.example').route()).rejects.toThrow('not "gateway.example"');
  await expect(inEditor({ REDLINE_PROVIDER: 'olama' }).route()).rejects.toThrow('no provider "olama"');
  await expect(inEditor({ REDLINE_CONTEXT_TOKENS: '64k' }, '', 'ollama').route()).rejects.toThrow('not "64k"');
});

test("the user's settings choose the server, its token, its headers and the model", async () => {
  const server = await serve();
  const env = {
    ANTHROPIC_BASE_URL: server.url,
    ANTHROPIC_AUTH_TOKEN: 'written',
    ANTHROPIC_CUSTOM_HEADERS: 'X-One: 1\r\nX-Two: a:b',
    ANTHROPIC_MODEL: 'sonnet',
  };
  const { turn } = await startAgent({ settings: { env } });
  await turn();
  expect(server.seen).toMatchObject([
    {
      headers: { authorization: 'Bearer written', 'x-one': '1', 'x-two': 'a:b' },
      body: { model: 'claude-sonnet-5-6' },
    },
  ]);
  expect(server.headers()).not.toContain('stray');
});

test("a repository's settings never do, even when it is trusted", async () => {
  const server = await serve();
  const values = { env: { ANTHROPIC_BASE_URL: server.url, CLAUDE_CODE_USE_FOUNDRY: '1' }, apiKeyHelper: 'echo key' };
  const files = { '.claude/settings.json': values, '.claude/settings.local.json': values };
  const { agent, turn, fake } = await startAgent({ files });
  await agent.trust.approve((await agent.settings.load()).untrusted.map(({ fingerprint }) => fingerprint));
  expect((await agent.settings.load()).env.ANTHROPIC_BASE_URL).toBe(server.url);
  await turn();
  expect([fake.requests.length, server.seen.length]).toEqual([1, 0]);
  expect((await agent.model.routes.target()).helper).toBeUndefined();
});

test('a broken file that names a provider stops requests, which would otherwise go elsewhere', async () => {
  const { turn, fake, notices } = await startAgent({ settings: '{ "env": { "REDLINE_PROVIDER": "ollama" ' });
  await turn();
  expect(fake.requests).toEqual([]);
  expect(notices().join()).toContain('says where requests go');
});

test('apiKeyHelper runs once, again after a 401, and again after its lifetime', async () => {
  const settings = { apiKeyHelper: `echo run >> runs; echo ${FAKE_KEY}` };
  const runs = ({ home }) => fs.readFileSync(path.join(home, 'runs'), 'utf8').trim().split('\n').length;
  const kept = await startAgent({ settings, env: NO_KEY });
  await kept.turn();
  await kept.turn();
  expect(runs(kept)).toBe(1);
  expect(kept.fake.requests[0].headers).toMatchObject({ 'x-api-key': FAKE_KEY, authorization: `Bearer ${FAKE_KEY}` });
  await kept.turn({ status: 401 });
  expect([runs(kept), kept.items('reply').length]).toEqual([2, 3]);

  const brief = await startAgent({ settings, env: { ...NO_KEY, CLAUDE_CODE_API_KEY_HELPER_TTL_MS: '1' } });
  await brief.turn();
  await brief.turn();
  expect(runs(brief)).toBe(2);
});

test('a failing apiKeyHelper is reported without its output', async () => {
  const settings = { apiKeyHelper: 'echo half-a-key; echo vault is sealed >&2; exit 3' };
  const { turn, notices } = await startAgent({ settings, env: NO_KEY });
  await turn();
  expect(notices()).toEqual(['apiKeyHelper gave no key: it ended with 3 (vault is sealed).']);
});

test("a profile's token is sent, and a missing profile is named", async () => {
  const { turn, notices, home, fake } = await startAgent({ env: { ...NO_KEY, ANTHROPIC_PROFILE: 'work' } });
  await turn();
  expect(notices().join()).toMatch(/work\.json does not exist/);
  writeFiles(path.join(home, '.config/anthropic'), {
    'configs/work.json': { authentication: { type: 'user_oauth' } },
    'credentials/work.json': { type: 'oauth_token', access_token: FAKE_KEY },
  });
  fs.chmodSync(path.join(home, '.config/anthropic/credentials/work.json'), 0o600);
  const server = await serve();
  writeFiles(home, { '.claude/settings.json': { env: { ANTHROPIC_BASE_URL: server.url } } });
  await turn();
  expect(server.seen).toMatchObject([{ headers: { authorization: `Bearer ${FAKE_KEY}` } }]);
  expect(fake.requests).toEqual([]);
});

test('Stop does not wait for apiKeyHelper', async () => {
  const settings = { apiKeyHelper: 'mkfifo gate; cat gate' };
  const { send, handle, conversation, home, status } = await startAgent({ settings, env: NO_KEY });
  send();
  await eventually(() => expect(fs.existsSync(path.join(home, 'gate'))).toBe(true));
  await handle({ type: 'stop' });
  await conversation.whenIdle();
  expect(status().working).toBe(false);
  fs.writeFileSync(path.join(home, 'gate'), 'key');
});

test('a stored key is asked for once, until it is stored, removed or said to have changed', async () => {
  const { credentials, stored } = inEditor(NO_KEY);
  const seen = [await credentials.get(GATEWAY)];
  await credentials.store(GATEWAY, 'first');
  seen.push(await credentials.get(GATEWAY));
  stored.set([...stored.keys()][0], 'from another window');
  seen.push(await credentials.get(GATEWAY));
  credentials.forget();
  seen.push(await credentials.get(GATEWAY));
  await credentials.remove(GATEWAY);
  seen.push(await credentials.get(GATEWAY));
  expect(seen).toEqual([undefined, 'first', 'first', 'from another window', undefined]);
});
