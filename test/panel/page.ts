// The built panel in real Chromium, under the editor's policy, wired to the real controller and core.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchBrowser } from '../../scripts/lib/browser.js';
import { inRoot } from '../../scripts/lib/run.js';
import { ensureBrowser } from '../../scripts/lib/tools.js';
import { PanelController } from '../../src/hosts/panel/controller';
import { OpenConversations } from '../../src/hosts/panel/conversations';
import { startAgent } from '../support/agent';

const POLICY = "default-src 'none'; script-src 'nonce-test'; style-src 'self'; font-src 'self'; img-src data:";
const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><link rel="stylesheet" href="panel.css">
<div id="root"></div><script type="module" nonce="test" src="panel.js"></script></html>`;
const TYPES = { '': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.ttf': 'font/ttf' };
const HOST_COMMANDS = [
  'openFile',
  'openDiff',
  'openLink',
  'useCode',
  'connect',
  'openInTab',
  'openInTerminal',
  'exportMarkdown',
  'focusChanged',
];

const server = http.createServer(({ url }, response) => {
  const file = inRoot('dist/webview', path.basename(url));
  if (!fs.existsSync(file)) return response.writeHead(404).end();
  response.writeHead(200, { 'content-type': TYPES[path.extname(url)], 'content-security-policy': POLICY });
  response.end(url === '/' ? PAGE : fs.readFileSync(file));
});
let browser;
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  browser = await launchBrowser(process.env.CHROMIUM_PATH ?? (await ensureBrowser()));
});
afterAll(async () => {
  await browser?.close();
  server.close();
});

/** The options are `startAgent`'s. `sent(type)` lists the commands of that type that the panel has sent. */
export async function openPanel(options = {}) {
  const redline = await startAgent(options);
  const page = await browser.newPage({ viewport: { width: 400, height: 700 } });
  page.setDefaultTimeout(20_000);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  const commands = [];
  const post = (events) => page.evaluate((json) => postMessage(JSON.parse(json)), JSON.stringify(events));
  const conversations = new OpenConversations(redline.agent);
  const controller = new PanelController({
    agent: redline.agent,
    conversations,
    remembered: {},
    remember: () => {},
    hostHandlers: Object.fromEntries(HOST_COMMANDS.map((type) => [type, () => {}])),
    // Like a webview, a page that is closing or reloading misses what is posted.
    post: (events) => void post(events).catch(() => {}),
  });
  onTestFinished(async () => {
    await page.close();
    await conversations.closeAll();
    expect(errors).toEqual([]);
  });
  await page.exposeFunction('toHost', (json) => {
    commands.push(JSON.parse(json));
    void controller.receive(JSON.parse(json));
  });
  await page.addInitScript(
    'acquireVsCodeApi = () => ({ setState() {}, postMessage: (sent) => toHost(JSON.stringify(sent)) })',
  );
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await page.getByRole('log').waitFor();
  const message = page.getByRole('textbox', { name: 'Message' });
  return {
    ...redline,
    page,
    controller,
    message,
    post,
    sent: (type) => commands.filter((command) => command.type === type),
    button: (name) => page.getByRole('button', { name, exact: true }),
    shows: (text) => page.getByText(text).first().waitFor(),
    async ask(text = 'Go.') {
      await message.fill(text);
      await message.press('Enter');
    },
  };
}

/** Lets the page draw, and so handle its scroll and resize events. */
export const painted = (page) =>
  page.evaluate('new Promise((r) => requestAnimationFrame(() => requestAnimationFrame(r)))');
