// The built panel in real Chromium, under the editor's policy, wired to the real controller and core.
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchBrowser } from '../../scripts/lib/browser.js';
import { ensureBrowser } from '../../scripts/lib/tools.js';
import { PanelController } from '../../src/hosts/panel/controller';
import { OpenConversations } from '../../src/hosts/panel/conversations';
import { startAgent } from '../support/agent';
import { servePanel } from './site';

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

let site, browser;
beforeAll(async () => {
  site = await servePanel();
  browser = await launchBrowser(process.env.CHROMIUM_PATH ?? (await ensureBrowser()));
});
afterAll(async () => {
  await browser?.close();
  site?.close();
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
    // It comes by the clock, and changes nothing.
    if (JSON.parse(json).type !== 'typing') commands.push(JSON.parse(json));
    void controller.receive(JSON.parse(json));
  });
  await page.addInitScript(
    'acquireVsCodeApi = () => ({ setState() {}, postMessage: (sent) => toHost(JSON.stringify(sent)) })',
  );
  await page.goto(site.url);
  await page.getByRole('log').waitFor();
  const message = page.getByRole('textbox', { name: 'Message' });
  return {
    ...redline,
    page,
    controller,
    message,
    post,
    commands,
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
