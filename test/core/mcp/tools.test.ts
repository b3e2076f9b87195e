import fs from 'node:fs';
import { expect, test } from 'vitest';
import { NO_EDITOR } from '../../../src/workspace/editor';
import { call } from '../../fake/server';
import { eventually, startProject } from '../../support/agent';
import { runCommand, startCommand } from '../../support/command';
import { read, write } from '../../support/tools';
import { EVERYTHING, isAlive, serveEverything, small, withServers } from './support';

const use = (tool, input = {}) => call(`mcp__s__${tool}`, input);
const wrapped = { command: 'sh', args: ['-c', 'node "$0"; true', ...small().args] };

test.each([
  ['stdio', async () => ({ command: 'node', args: [EVERYTHING] })],
  ['http', async () => ({ type: 'http', url: `${await serveEverything('streamableHttp')}/mcp` })],
  ['sse', async () => ({ type: 'sse', url: `${await serveEverything('sse')}/sse` })],
])('tools, images, resources and prompts work over %s', { timeout: 60_000 }, async (_, entry) => {
  const { run, fake, items, send, idle, server, status } = await withServers({ s: await entry() });
  expect((await run(call('WaitForMcpServers', {}))).text).toBe('The MCP server s is connected.');
  expect(server('s').warnings).toEqual([]);
  await run(call('ToolSearch', { query: 'select:mcp__s__get-sum' }));
  const declared = fake.requests.at(-1).body.tools.filter(({ name }) => name.startsWith('mcp__'));
  expect(declared).toMatchObject([{ name: 'mcp__s__get-sum', defer_loading: true }]);
  expect(fake.whole()).toContain('<mcp_instructions server="s">');
  expect((await run(use('get-sum', { a: 2, b: 3 }))).text).toContain('is 5');
  expect((await run(use('get-tiny-image'))).content.at(-1).type).toBe('image');
  expect(items('tool').at(-1).images[0]).toMatch(/^data:image\/png/);
  const uri = /demo:\S+/.exec((await run(call('ListMcpResourcesTool', {}))).text)[0];
  expect((await run(call('ReadMcpResourceTool', { server: 's', uri }))).text).toContain('Everything Server');

  expect(status().commands).toContainEqual(
    expect.objectContaining({ name: 'mcp__s__args-prompt', argumentHint: '<city> [state]' }),
  );
  for (const [typed, heard] of [
    ['"Santa Fe" New Mexico', 'Santa Fe, New Mexico'],
    ['', 'It needs a value for city.'],
  ]) {
    fake.script('Sunny.');
    send(`/mcp__s__args-prompt ${typed}`);
    await idle();
    expect(fake.newest()).toContain(heard);
  }
});

test('a silent, a dying, a missing and a broken server delay nothing and disable only themselves', async () => {
  const { run, server, reaches, notices, turn, conversation } = await withServers({
    s: small(),
    silent: { command: 'sleep', args: [100] },
    dying: { command: 'sh', args: ['-c', 'echo no database >&2; exit 3'] },
    missing: { command: 'no-such-launcher' },
    socket: { type: 'ws', url: 'ws://127.0.0.1:9' },
  });
  expect((await run(use('say_hi'))).text).toBe('hi');
  expect(server('silent').state).toBe('connecting');
  await reaches('dying', 'failed');
  await reaches('missing', 'failed');
  expect(server('dying')).toMatchObject({ error: 'It exited with status 3.', stderr: 'no database\n' });
  expect(server('missing').error).toMatch(/^no-such-launcher was not found on the PATH: .*\/usr\/bin/);
  expect(server('socket').error).toContain('"ws" is not supported');
  expect((await run(call('mcp__dying__query', {}))).text).toContain('It exited with status 3.');
  await turn();
  expect(notices().filter((text) => text.includes('dying'))).toHaveLength(1);
  const rows = await conversation.makeReport('doctor');
  expect(rows.find(({ title }) => title.startsWith('socket in'))).toMatchObject({ level: 'error' });
});

test('a call waits for a server that is still connecting, and Stop ends that wait', async () => {
  const { fake, send, items, write, idle, handle } = await withServers({ s: small({ args: [...small().args, 'go'] }) });
  const early = use('say_hi');
  fake.script(use('say_hi'), early, 'Done.');
  send();
  await eventually(() => expect(items('tool')[0]?.state).toBe('running'));
  await handle({ type: 'stop' });
  await idle();
  send();
  await eventually(() => expect(items('tool')[1]?.state).toBe('running'));
  write('go', '');
  await idle();
  expect(fake.resultOf(early).text).toBe('hi');
});

test('a server that never answers is given up after MCP_TIMEOUT', async () => {
  const { reaches, server } = await withServers(
    { s: { command: 'sleep', args: ['100'] } },
    { env: { MCP_TIMEOUT: '50' } },
  );
  await reaches('s', 'failed');
  expect(server('s').error).toBe('There was no answer in 0.05 s.');
});

test('old schemas are rewritten, a wrong one costs its own tool, and the list follows the server', async () => {
  const { run, fake, server, reaches } = await withServers({ s: small() });
  await reaches('s', 'connected');
  expect(server('s').warnings).toEqual([expect.stringContaining('The tool wrong is left out')]);
  await run(call('ToolSearch', { query: 'select:mcp__s__old,mcp__s__wrong' }));
  expect(fake.requests.at(-1).body.tools.at(-1).input_schema).toEqual({
    type: 'object',
    properties: { pair: { prefixItems: [{ minimum: 1, exclusiveMinimum: 1 }] } },
  });
  await run(use('grow'));
  await eventually(() => expect(server('s').tools).toContain('grown'));
  expect((await run(use('grown'))).text).toBe('new');
});

test('long output goes to a file, a bad image becomes a note, and a crash is mended with the next message', async () => {
  const { run } = await withServers({ s: small() });
  const { text } = await run(use('long'));
  expect(text.length).toBeLessThan(3000);
  expect(fs.readFileSync(/ in (\S+)\]$/.exec(text)[1], 'utf8')).toHaveLength(200_003);
  expect((await run(use('picture'))).text).toContain('The image from mcp__s__picture is left out');
  expect(await run(use('fail'))).toMatchObject({ isError: true, text: 'No such row.' });
  expect(await run(use('crash'))).toMatchObject({ isError: true, text: 's: It exited with status 7.' });
  expect((await run(use('say_hi'))).text).toBe('hi');
});

test('a timeout ends a call, and so does Stop, which the server hears of', async () => {
  const { run, fake, send, items, handle, idle } = await withServers({ s: small(), quick: small({ timeout: 100 }) });
  expect((await run(call('mcp__quick__hang', {}))).text).toBe('quick: There was no answer in 0.1 s.');
  fake.script(use('say_hi'), use('hang'));
  send();
  await eventually(() => expect(items('tool').at(-1).text).toBe('1 of ?\n'));
  await handle({ type: 'stop' });
  await idle();
  expect((await run(use('cancelled'))).text).toBe('1');
});

test('a call asks, waits for the review, and what it writes can be rewound', async () => {
  const redline = await withServers({ s: small() }, { settings: {}, files: { 'a.txt': 'one' } });
  const { fake, send, prompt, answer, idle, read, at, items, conversation } = redline;
  fake.script(write('b.txt', 'staged'), use('write', { file: 'a.txt', text: 'two' }), 'Done.');
  send();
  expect(await prompt()).toMatchObject({
    subject: '{"file":"a.txt","text":"two"}',
    pending: [at('b.txt')],
    remember: { rules: ['mcp__s__write'] },
  });
  await answer('allow');
  await idle();
  expect(read('a.txt')).toBe('two');
  await conversation.checkpoints.rewind(items('user')[0].id, 'files');
  expect(read('a.txt')).toBe('one');
});

test.each([true, false])('with saveBeforeCommands %s, a call finds the unsaved text on disk or not', async (saves) => {
  const host = ({ at }) => ({
    saveBeforeCommands: () => saves,
    editor: {
      ...NO_EDITOR,
      encoding: () => 'utf8',
      unsavedPaths: () => [at('a.txt')],
      document: (file) => (file === at('a.txt') ? { text: 'typed', dirty: true, lineEnd: '\n' } : undefined),
      save: (file) => fs.promises.writeFile(file, 'typed'),
    },
  });
  const redline = await withServers({ s: small() }, { host, files: { 'a.txt': 'saved' } });
  await redline.turn(read('a.txt'), use('say_hi'));
  expect(redline.read('a.txt')).toBe(saves ? 'typed' : 'saved');
});

test('a tool that wants consent asks in spite of an allow rule', async () => {
  const { fake, send, prompt, reaches } = await withServers({ s: small() });
  await reaches('s', 'connected');
  fake.script(use('careful'));
  send();
  expect((await prompt()).reason).toBe('Its server asks you to approve each call.');
});

test("a server gets the login shell's PATH and its variables, and none of Redline's credentials", async () => {
  const env = { LEAK: '${ANTHROPIC_API_KEY}', SET: '${WHO}', DEFAULTED: '${NONE:-x}', KEPT: '${NONE}' };
  const {
    run,
    home,
    root,
    server,
    handle,
    env: own,
  } = await withServers(
    {},
    {
      env: { SHELL: '/bin/sh', WHO: 'me' },
      settings: { permissions: { allow: ['mcp__s'] } },
      homeFiles: {
        '.profile': 'export PATH="$HOME/tools:$PATH"',
        'tools/launch': `#!/bin/sh\nexec "${process.execPath}" "$@"`,
      },
    },
  );
  fs.chmodSync(`${home}/tools/launch`, 0o755);
  fs.writeFileSync(
    `${home}/.claude.json`,
    JSON.stringify({ mcpServers: { s: { command: 'launch', args: [EVERYTHING], env } } }),
  );
  await handle({ type: 'refreshServers' });
  const { text } = await run(use('get-env'));
  expect(JSON.parse(text)).toMatchObject({
    LEAK: '',
    SET: 'me',
    DEFAULTED: 'x',
    KEPT: '${NONE}',
    CLAUDE_PROJECT_DIR: root,
  });
  expect(text).not.toContain(own.ANTHROPIC_API_KEY);
  expect(server('s').warnings).toHaveLength(2);
});

test('conversations share a server, and its whole tree ends with the last of them', async () => {
  const { run, agent, conversation } = await withServers({ s: wrapped });
  const pids = (await run(use('pids'))).text.split(',');
  const second = await agent.open();
  await conversation.close();
  expect(pids.map(isAlive)).toEqual([true, true, true]);
  await second.close();
  await eventually(() => expect(pids.slice(0, process.platform === 'linux' ? 3 : 2).filter(isAlive)).toEqual([]));
});

test('the command takes --mcp-config, and nothing outlives it, even after SIGKILL', { timeout: 60_000 }, async () => {
  const [hi, ask] = [use('say_hi'), use('pids')];
  const config = { mcpServers: { s: wrapped } };
  const project = await startProject({ files: { 'servers.json': config }, script: [hi, 'Done.', ask, use('hang')] });
  const flags = ['--allowedTools', 'mcp__s', '-p', 'Go.'];
  const done = await runCommand(project, ['--mcp-config', 'servers.json', '--mcp-config', 'none.json', ...flags]);
  expect(done).toMatchObject({ code: 0, stdout: 'Done.\n', stderr: expect.stringContaining('There is no such file.') });
  expect(project.fake.resultOf(hi).text).toBe('hi');

  const { child } = startCommand(project, ['--mcp-config', JSON.stringify(config), ...flags]);
  await expect.poll(() => project.fake.resultOf(ask), { timeout: 30_000 }).toBeDefined();
  const pids = project.fake.resultOf(ask).text.split(',');
  expect(pids.map(isAlive)).toEqual([true, true, true]);
  child.kill('SIGKILL');
  await eventually(() => expect(pids.slice(0, process.platform === 'linux' ? 3 : 2).filter(isAlive)).toEqual([]));
});
