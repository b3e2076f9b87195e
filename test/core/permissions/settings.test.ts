import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { SettingsLoader } from '../../../src/context/settings/loader';
import { TrustStore } from '../../../src/store/trust';
import { makeScratch } from '../../support/scratch';

const USER = '../home/.claude/settings.json';
const PROJECT = '.claude/settings.json';
const LOCAL = '.claude/settings.local.json';
const MANAGED = '../managed/managed-settings.json';

function start(files, places = {}) {
  const scratch = makeScratch({ files });
  onTestFinished(scratch.remove);
  const trust = new TrustStore(path.join(scratch.home, '.redline'), scratch.root);
  const loader = new SettingsLoader({
    claudeHome: path.join(scratch.home, '.claude'),
    projectFolder: scratch.root,
    managedFolder: scratch.at('../managed'),
    trust,
    restricted: () => false,
    ...(typeof places === 'function' ? places(scratch) : places),
  });
  const load = () => loader.load();
  return {
    ...scratch,
    load,
    rules: async () => (await load()).rules.map((rule) => `${rule.verdict} ${rule.text}`),
    approve: async () => trust.approve((await load()).untrusted.map((item) => item.fingerprint)),
  };
}

test('the strongest source wins a scalar, and lists add up', async () => {
  const dropIn = '../managed/managed-settings.d/10-team.json';
  const names = [dropIn, MANAGED, LOCAL, PROJECT, USER];
  const { load, at } = start(Object.fromEntries(names.map((name) => [name, { model: name, list: [name] }])));
  expect((await load()).list('list', 'any')).toEqual(names);
  for (const name of names) {
    expect((await load()).model).toBe(name);
    fs.rmSync(at(name));
  }
});

test('settings are read again only when a file has changed', async () => {
  const { load, write, rules } = start({ [USER]: { permissions: { deny: ['Read'] } } });
  expect(await load()).toBe(await load());
  write(USER, { permissions: { deny: ['WebFetch'] } });
  expect(await rules()).toEqual(['deny WebFetch']);
});

const TEXT = '{\n  // Café\n  "permissions": {\n    "deny": ["Read(café/**)",], /* why */\n  },\n}\n';
test.each([
  ['comments and trailing commas', TEXT],
  ['a BOM and CRLF', `\ufeff${TEXT.replaceAll('\n', '\r\n')}`],
  ['CR alone', TEXT.replaceAll('\n', '\r')],
  ['UTF-16LE', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from(TEXT, 'latin1')],
  ['one rule without brackets', { permissions: { deny: 'Read(café/**)' } }],
  ['the key twice', '{"permissions": {"deny": ["Read(café/**)"], "deny": []}}'],
])('a file with %s reads like a clean one', async (_, content) => {
  const { load, rules } = start({ [USER]: content });
  expect(await rules()).toEqual(['deny Read(café/**)']);
  expect((await load()).problems).toEqual([]);
});

test('a broken file is named with its line, grants nothing, and keeps what it might have stopped asking', async () => {
  const text = '{"env": {"A": "1"}, "permissions": {\n"allow": ["Edit"],\n"deny": ["Bash(rm *)" \'Read(.npmrc)\']}}';
  const { load, rules, at } = start({ [USER]: text });
  expect((await load()).problems).toEqual([
    { text: expect.stringContaining(`${at(USER)}, line 3`), place: { path: at(USER), line: 3 } },
  ]);
  expect((await load()).env).toEqual({});
  expect(await rules()).toEqual(['deny Bash(rm *)', 'ask Bash', 'ask Read']);
});

test.each([
  ['a folder', { [`${USER}/inside`]: '' }],
  ['UTF-16 without a mark', { [USER]: Buffer.from(TEXT, 'utf16le') }],
])('in place of settings, %s makes everything ask', async (_, files) => {
  expect(await start(files).rules()).toEqual(['ask *']);
});

test('a malformed rule is reported and costs only itself', async () => {
  const { load, rules } = start({
    [USER]: { permissions: { allow: ['npm test', 'Edit', 'bash(ls)', 7], deny: ['Bash(rm *'] } },
  });
  expect(await rules()).toEqual(['allow Edit', 'ask Bash']);
  expect((await load()).problems).toHaveLength(4);
});

test("a repository's grants wait for trust, and again when they change; its restrictions never wait", async () => {
  const granting = { permissions: { allow: ['Bash(make)'], deny: ['WebFetch'] }, env: { A: '1', HOME: '/' } };
  const { load, rules, approve, write } = start({
    [PROJECT]: granting,
    '.mcp.json': { mcpServers: { db: { command: 'db' } } },
  });
  expect(await rules()).toEqual(['deny WebFetch']);
  expect(await load()).toMatchObject({ mcp: { trusted: false }, sources: [{ trusted: false }] });
  expect((await load()).untrusted.map((item) => item.text)).toEqual([
    'Bash(make)',
    'A: 1',
    'HOME: /',
    'db: {"command":"db"}',
  ]);

  await approve();
  expect(await rules()).toEqual(['allow Bash(make)', 'deny WebFetch']);
  expect((await load()).env).toEqual({ A: '1' });
  expect((await load()).mcp.trusted).toBe(true);
  expect((await load()).value('env.A', z.string(), 'own')).toBeUndefined();

  write(PROJECT, { ...granting, model: 'haiku' });
  expect((await load()).untrusted).toEqual([]);
  write(PROJECT, { ...granting, hooks: { Stop: [] } });
  expect((await load()).untrusted).toMatchObject([{ kind: 'Hook' }]);
  expect((await load()).env).toEqual({});
});

test("Restricted Mode loads none of the repository's files", async () => {
  const files = { [PROJECT]: { model: 'a' }, [LOCAL]: '{', '.mcp.json': { a: {} }, [USER]: { model: 'own' } };
  const settings = await start(files, { restricted: () => true }).load();
  expect(settings).toMatchObject({ sources: [{ scope: 'user' }], mcp: undefined, untrusted: [] });
});

test('an administrator can keep only managed rules', async () => {
  const { rules } = start(
    {
      [MANAGED]: { allowManagedPermissionRulesOnly: true, permissions: { deny: ['WebFetch'] } },
      [USER]: { permissions: { allow: ['Bash'] } },
    },
    { commandLine: { permissions: { allow: ['Edit'] } } },
  );
  expect(await rules()).toEqual(['deny WebFetch']);
});

test("a folder inside a repository also gets the root's local file", async () => {
  const files = { '.git/HEAD': '', [LOCAL]: { permissions: { deny: ['WebFetch'] } }, 'app/a': '' };
  expect(await start(files, ({ at }) => ({ projectFolder: at('app') })).rules()).toEqual(['deny WebFetch']);
});
