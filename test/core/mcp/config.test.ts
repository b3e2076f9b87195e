import fs from 'node:fs';
import { expect, test } from 'vitest';
import { call } from '../../fake/server';
import { writeFiles } from '../../support/scratch';
import { small, withServers } from './support';

const named = (name) => ({ command: 'sleep', args: ['100'], env: { FROM: name } });

test('without a server, the model hears nothing of MCP', async () => {
  const { turn, fake } = await withServers({});
  await turn();
  expect(JSON.stringify(fake.requests[0].body)).not.toMatch(/mcp/i);
});

test('local beats project beats user, and a project waits for trust, entry by entry', async () => {
  const project = { a: named('project'), b: named('project'), c: small() };
  const { home, root, handle, status, reaches, write } = await withServers({}, { files: { '.mcp.json': project } });
  const user = {
    mcpServers: { a: named('user'), b: named('user') },
    projects: { [root]: { mcpServers: { a: named('local') } } },
  };
  writeFiles(home, { '.claude.json': user });
  const summary = async () => {
    await handle({ type: 'refreshServers' });
    return status().mcp.servers.map(
      ({ name, scope, state }) => `${name} ${scope}${state === 'untrusted' ? ' waits' : ''}`,
    );
  };
  expect(await summary()).toEqual(['a local', 'b user', 'c project waits']);
  await handle({ type: 'trustFolder', fingerprints: status().untrusted.map((item) => item.fingerprint) });
  await reaches('c', 'connected');
  expect(await summary()).toEqual(['a local', 'b project', 'c project']);
  write('.mcp.json', { ...project, c: named('changed') });
  expect(await summary()).toEqual(['a local', 'b project', 'c project waits']);
});

test('no server runs in Restricted Mode, or against the lists in the settings', async () => {
  expect((await withServers({ s: small() }, { host: { trusted: () => false } })).server('s').state).toBe('blocked');
  const settings = { deniedMcpServers: [{ serverName: 'a' }, { serverUrl: 'http://127.0.0.1:9/*' }] };
  const { status } = await withServers(
    { a: small(), b: { type: 'http', url: 'http://127.0.0.1:9/x/mcp' }, c: named('c') },
    { settings },
  );
  expect(status().mcp.servers.map(({ state }) => state)).toEqual(['blocked', 'blocked', 'connecting']);
});

test("a plugin's server has the plugin in its name, and its variables", async () => {
  const { home, run } = await withServers(
    {},
    { settings: { enabledPlugins: { 'kit@shop': true }, permissions: { allow: ['mcp__plugin_kit_s'] } } },
  );
  writeFiles(home, {
    '.claude/plugins/installed_plugins.json': { version: 2, plugins: { 'kit@shop': [{ installPath: `${home}/kit` }] } },
    'kit/.mcp.json': { s: { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/server.mjs'] } },
    'kit/server.mjs': fs.readFileSync(small().args[0]),
  });
  expect((await run(call('mcp__plugin_kit_s__say_hi', {}))).text).toBe('hi');
});

test('adding, disabling and removing keep the rest of ~/.claude.json, byte for byte', async () => {
  const rest = '\ufeff{\r\n  "userID": 12345678901234567890,\r\n  // mine\r\n  "theme": "d\\u00e4rk"';
  const { handle, home, server, manage, reaches } = await withServers(
    {},
    { homeFiles: { '.claude.json': `${rest}\r\n}\r\n` } },
  );
  const saved = () => fs.readFileSync(`${home}/.claude.json`, 'utf8');
  await handle({ type: 'addServer', name: 's', target: `A=1 node "${small().args[0]}"`, scope: 'local' });
  await reaches('s', 'connected');
  expect(saved()).toContain('"A": "1"');
  await manage('s', 'disable');
  expect(server('s')).toMatchObject({ state: 'disabled', tools: [] });
  await manage('s', 'enable');
  await reaches('s', 'connected');
  await manage('s', 'remove');
  expect(server('s')).toBeUndefined();
  expect(saved().slice(0, rest.length)).toBe(rest);
  expect(saved()).not.toMatch(/[^\r]\n/);
});

test('adding to the project trusts that entry alone, and a file with a mistake is named and never written', async () => {
  const broken = '{\n"userID": "1"\n"theme": "dark"}';
  const { handle, home, server, status } = await withServers(
    {},
    { files: { '.mcp.json': { mcpServers: { other: small() } } }, homeFiles: { '.claude.json': broken } },
  );
  await handle({ type: 'addServer', name: 'mine', target: 'sleep 100', scope: 'project' });
  expect([server('mine').state, server('other').state]).toEqual(['connecting', 'untrusted']);
  await handle({ type: 'addServer', name: 'more', target: 'sleep 100', scope: 'user' });
  expect(status().mcp).toMatchObject({ problems: [{ line: 3 }], refusal: expect.stringContaining('has a mistake') });
  expect(fs.readFileSync(`${home}/.claude.json`, 'utf8')).toBe(broken);
});

test('nothing takes effect that the trust card does not show', async () => {
  const files = { '.mcp.json': '{ "s": { "command": "sleep", "__proto__": { "args": ["unseen"] } } }' };
  const { status, server } = await withServers({}, { files });
  expect(status().untrusted.map(({ text }) => text)).toEqual(['s: {"command":"sleep"}']);
  expect(server('s').target).toBe('sleep');
});

test('an error does not quote a key from an address or a header', async () => {
  const url = 'http://127.0.0.1:9/mcp';
  const servers = {
    a: { type: 'http', url, headers: { 'x-key': '${KEY}\nmore' } },
    b: { type: 'http', url: url.replace('//', '//me:${KEY}@') },
  };
  const { reaches, status } = await withServers(servers, { env: { KEY: 'very-private' } });
  for (const name of ['a', 'b']) await reaches(name, 'failed');
  expect(JSON.stringify(status().mcp)).not.toContain('very-private');
});

test.each([
  [{ mcpServers: { a: small() } }, ['a managed connected', 'b user blocked']],
  [{ mcpServers: {} }, ['a user blocked', 'b user blocked']],
  ['{ "mcpServers": ', ['a user blocked', 'b user blocked']],
])('with a managed-mcp.json of %j, no other server runs', async (managed, expected) => {
  const files = { '../managed/managed-mcp.json': managed };
  const { status, reaches } = await withServers({ a: named('user'), b: named('user') }, { files });
  await reaches('a', expected[0].split(' ')[2]);
  expect(status().mcp.servers.map(({ name, scope, state }) => `${name} ${scope} ${state}`)).toEqual(expected);
  expect(status().mcp.problems).toHaveLength(typeof managed === 'string' ? 1 : 0);
});
