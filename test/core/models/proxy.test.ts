import { expect, onTestFinished, test } from 'vitest';
import { call, say } from '../../fake/server';
import { streamReply } from '../../fake/stream';
import { eventually, startProject } from '../../support/agent';
import { runCommand, startCommand } from '../../support/command';
import { startTerminal } from '../../support/terminal';
import { BEHIND_PROXY, makeCertificates, startProxy, startServer } from '../../support/wire';

async function company() {
  const project = await startProject();
  const { authority, tls } = makeCertificates(project.base);
  const proxy = await startProxy();
  onTestFinished(proxy.close);
  const behind = async (options = {}) => {
    const server = await startServer({ ...options, tls });
    onTestFinished(server.close);
    return { ...server, host: `${BEHIND_PROXY}:${server.port}`, url: `https://${BEHIND_PROXY}:${server.port}` };
  };
  const env = { HTTPS_PROXY: proxy.url, HTTP_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: authority };
  const fetching = (url, more) => {
    const fetch = call('WebFetch', { url, prompt: 'Read it.' });
    project.fake.script(fetch, 'Done.');
    const args = ['-p', 'Go', '--dangerously-skip-permissions'];
    return runCommand(project, args, { env: { ...env, ...more } }).then(() => project.fake.resultOf(fetch));
  };
  return { project, proxy, behind, env, fetching };
}

test("model, MCP and fetch traffic go through the proxy and trust the company's authority", async () => {
  const { project, proxy, behind, env } = await company();
  const page = await behind({ pages: { '/': { greeting: 'from the page' } } });
  const mcp = await behind({ replies: [(response) => response.writeHead(500).end()] });
  const model = await behind({ replies: [[call('WebFetch', { url: page.url, prompt: 'Read it.' })]] });
  const servers = JSON.stringify({ mcpServers: { team: { type: 'http', url: mcp.url } } });
  const args = ['-p', 'Go', '--dangerously-skip-permissions', '--mcp-config', servers];
  const { stdout } = await runCommand(project, args, { env: { ...env, ANTHROPIC_BASE_URL: model.url } });
  expect(stdout).toBe('Hello.\n');
  expect(JSON.stringify(model.posts()[1].body.messages)).toContain('from the page');
  expect(mcp.posts()[0].body.method).toBe('initialize');
  expect(new Set(proxy.asked)).toEqual(new Set([model.host, page.host, mcp.host]));
});

test('the terminal chat goes through the proxy too', async () => {
  const { project, proxy, behind, env } = await company();
  const model = await behind();
  const terminal = await startTerminal(project, ['Go'], { ...env, ANTHROPIC_BASE_URL: model.url });
  await terminal.shows('Hello.');
  expect(proxy.asked).toContain(model.host);
});

test('after Stop, the next message does not wait on a connection that has gone silent', async () => {
  const { project, proxy, behind, env } = await company();
  const unfinished = { content: [say('Thinking it over')], fault: 'stall', model: 'any', usage: {} };
  const model = await behind({ replies: [(response) => streamReply(response, unfinished)] });
  const terminal = await startTerminal(project, ['Go'], { ...env, ANTHROPIC_BASE_URL: model.url });
  await terminal.shows('Thinking it over');
  proxy.silence();
  terminal.press('Escape');
  await terminal.shows('Stopped.');
  terminal.send('Again');
  await terminal.shows('Hello.');
});

test('an unknown authority is refused, and this machine and NO_PROXY are reached directly', async () => {
  const { proxy, behind, fetching } = await company();
  const page = await behind({ pages: { '/': {} } });
  expect((await fetching(page.url, { NODE_EXTRA_CA_CERTS: undefined })).text).toMatch(/certificate/);
  expect([page.seen, proxy.asked]).toEqual([[], [page.host]]);
  await fetching(page.url, { NO_PROXY: BEHIND_PROXY });
  expect(proxy.asked).toEqual([page.host]);
});

test('serve takes the same way', async () => {
  const { project, proxy, behind, env } = await company();
  const model = await behind();
  const { output } = startCommand(project, ['serve'], { env: { ...env, ANTHROPIC_BASE_URL: model.url } });
  const [, port, token] = await eventually(() => /:(\d+)\/#token=(\S+)/.exec(output.stdout) ?? expect.fail());
  const headers = { authorization: `Bearer ${token}` };
  await fetch(`http://127.0.0.1:${port}/conversations`, { method: 'POST', headers, body: '{"prompt":"Go"}' });
  await eventually(() => expect(model.posts()).not.toEqual([]));
  expect(new Set(proxy.asked)).toEqual(new Set([model.host]));
});
