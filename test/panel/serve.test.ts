// `redline serve`, as a real process, in a real browser of a phone's width.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import WebSocket from 'ws';
import { launchBrowser } from '../../scripts/lib/browser.js';
import { ensureBrowser } from '../../scripts/lib/tools.js';
import { call } from '../fake/server';
import { eventually, startProject } from '../support/agent';
import { runCommand, startCommand } from '../support/command';

async function startServer(options) {
  const project = await startProject(options);
  const server = startCommand(project, ['serve']);
  const [, port, token] = await eventually(
    () => /:(\d+)\/#token=(\S+)/.exec(server.output.stdout) ?? expect.fail(server.output.stderr),
  );
  const ask = async (path, { body = undefined, ...headers } = {}) => {
    const request = http.request({
      host: '127.0.0.1',
      port,
      path,
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${token}`, ...headers },
    });
    const [response] = await once(request.end(body), 'response');
    return { status: response.statusCode, text: (await response.toArray()).join('') };
  };
  return { ...project, ...server, port, token, ask };
}

/** A forwarded port, as SSH gives, that can be cut. */
async function forward(port) {
  const sockets = new Set();
  const tunnel = { up: true, cut: () => ((tunnel.up = false), sockets.forEach((socket) => socket.destroy())) };
  const server = net.createServer((near) => {
    if (!tunnel.up) return near.destroy();
    const far = net.connect(port, '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (tunnel.cut(), server.close()));
  return Object.assign(tunnel, { port: server.address().port });
}

test('read, edit, approve, run and resume, through a tunnel that breaks', async () => {
  const { port, token, read, fake, child, finished } = await startServer({
    files: { 'a.txt': 'old\n' },
    script: [
      call('Read', { file_path: 'a.txt' }),
      call('Edit', { file_path: 'a.txt', old_string: 'old', new_string: 'new' }),
      call('Bash', { command: 'cp a.txt b.txt' }),
      'All done. See src/a.ts:1.\n\n```js\nsum();\n```',
      'Still here.',
    ],
  });
  const tunnel = await forward(port);
  const browser = await launchBrowser(process.env.CHROMIUM_PATH ?? (await ensureBrowser()));
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 360, height: 700 } });
  const button = (name) => page.getByRole('button', { name, exact: true });
  const shows = (text) => page.getByText(text).first().waitFor();
  const say = async (text) => {
    await page.getByRole('textbox', { name: 'Message' }).fill(text);
    await button('Send').click();
  };
  await page.goto(`http://localhost:${tunnel.port}/#token=wrong`);
  await shows('Open the whole address');
  await page.goto(`http://localhost:${tunnel.port}/#token=${token}`);
  await page.getByRole('log').waitFor();
  expect(page.url()).not.toContain(token);

  await say('Fix it');
  await shows('Run this command?');
  expect(read('a.txt')).toBe('old\n');
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
  const editorOnly = page.getByRole('button', { name: /^(Open|Review all|Insert|Apply as)/ });
  expect(await editorOnly.count()).toBe(0);
  await button('Accept all').click();
  await button('Allow').click();
  await shows('All done.');
  expect(read('b.txt')).toBe('new\n');
  await button('Copy').first().waitFor({ state: 'attached' });
  expect([await editorOnly.count(), await page.getByRole('link').count()]).toEqual([0, 0]);

  tunnel.cut();
  await shows('Reconnecting');
  await say('Sent while cut off');
  tunnel.up = true;
  await shows('Still here.');
  await page.reload();
  await shows('All done.');
  expect(fake.whole().match(/Sent while cut off/g)).toHaveLength(1);

  const downloaded = async (act) => {
    const [download] = await Promise.all([page.waitForEvent('download'), act()]);
    return [download.suggestedFilename(), fs.readFileSync(await download.path(), 'utf8')];
  };
  const exported = await downloaded(() => say('/export'));
  expect(exported).toEqual(['Fix it.md', expect.stringMatching(/^# Fix it\n.*Still here\.\n$/s)]);
  await button('History').click();
  await page.locator('.entry').first().hover();
  expect(await downloaded(() => button('Export as Markdown').click())).toEqual(exported);
  child.kill('SIGINT');
  expect((await finished).code).toBe(0);
});

test('an authenticated POST starts a conversation, and nothing else gets in', async () => {
  const { ask, port, token, fake, read } = await startServer({
    script: [call('Write', { file_path: 'a.txt', content: 'a' }), 'Written.'],
  });
  const body = JSON.stringify({ prompt: 'Write it', permissionMode: 'acceptEdits' });
  const refusals = [
    [401, { body, authorization: 'Bearer wrong' }],
    [403, { body, origin: 'http://localhost:1' }],
    [403, { body, host: 'rebound.example' }],
    [400, { body: '{' }],
    [413, { body: '{', 'content-length': 4 * 2 ** 20 + 1, connection: 'close' }],
    [400, { body: JSON.stringify({ prompt: 'x', permissionMode: 'bypassPermissions' }) }],
  ];
  for (const [status, request] of refusals) expect((await ask('/conversations', request)).status).toBe(status);
  expect((await ask('/../cli.js')).status).toBe(404);
  await expect(
    once(new WebSocket(`ws://127.0.0.1:${port}`, { origin: 'https://other.example' }), 'open'),
  ).rejects.toThrow(/401/);
  expect(fake.requests).toEqual([]);

  const { id } = JSON.parse((await ask('/conversations', { body })).text);
  await eventually(async () =>
    expect(JSON.parse((await ask(`/conversations/${id}`)).text)).toMatchObject({ state: 'done', text: 'Written.' }),
  );
  expect(read('a.txt')).toBe('a');

  const socket = new WebSocket(`ws://127.0.0.1:${port}`);
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  fake.script('Once.', 'Next.');
  const sending = (number, text) => ({ number, command: { type: 'send', text } });
  for (const message of [
    { token, page: 'p', conversationId: id },
    sending(1, 'Twice sent'),
    sending(1, 'Twice sent'),
    sending(2, 'Last'),
  ])
    socket.send(JSON.stringify(message));
  await eventually(() => expect(fake.whole()).toContain('Last'));
  expect(fake.whole().match(/Twice sent/g)).toHaveLength(1);
});

test('with no credentials, it says so and does not start', async () => {
  const ended = await runCommand(await startProject(), ['serve'], { env: { ANTHROPIC_API_KEY: '' } });
  expect(ended).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('Set ANTHROPIC_API_KEY') });
});

test.each(['--port=99999', '--allow-host=https://forwarded.example', '--unknown'])(
  '%s is a usage error',
  async (flag) => {
    const ended = await runCommand(await startProject(), ['serve', flag]);
    expect(ended).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(flag.split('=')[0]) });
  },
);
