// From a fresh window to the first few messages.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { PROJECT } from '../samples.js';

const WINDOWS = 5;
const MESSAGES = 4;

export const options = PROJECT;
export const figures = {
  Activation: { target: 50 },
  'Code loaded before first use': { unit: 'kB' },
  'Requests and saved files before first use': { unit: '', target: 0 },
  'Open Chat until typing works': { target: (floor) => floor + 100 },
  'Enter until the request is sent, first': { target: 30 },
  'Enter until the request is sent, later': { target: 30 },
};

export async function scene(stage) {
  await stage.freshWindow();
  await beforeFirstUse(stage);
  // The first webview of a browser profile installs VS Code's service worker, whoever opens it.
  await stage.open('floor');
  for (let round = 0; round < WINDOWS; round++) {
    for (const who of ['floor', 'redline']) {
      await stage.freshWindow();
      await stage.watchingHost('first use', who, () => firstUse(stage, who));
      await activation(stage, who);
    }
  }
}

async function beforeFirstUse({ observer, record, fake, home }) {
  const own = (await observer('scripts')).filter(({ url }) => url.includes('/redline.'));
  if (own.length === 0) throw new Error('Redline was not activated.');
  record('Code loaded before first use', own.reduce((sum, { length }) => sum + length, 0) / 1000);
  const saved = fs.existsSync(path.join(home, '.redline')) ? 1 : 0;
  record('Requests and saved files before first use', fake.requests.length + saved);
}

async function firstUse({ open, typeKeys, press, untilPainted, probed, exchanges, fake, record }, who) {
  record('Open Chat until typing works', await open(who), who);
  for (let sent = 0; sent < MESSAGES; sent++) {
    const [text, reply] = ['Fix the total of the cart', `Answer ${sent}.`];
    fake.script(reply);
    await typeKeys(text);
    await untilPainted({ selector: '.row', text: reply }, () => press('Enter'));
    if (!fake.newest().endsWith(text)) throw new Error(`Keys were lost: ${fake.newest().slice(-text.length)}`);
    const waited = exchanges.at(-1).arrived - (await probed('inputAt'));
    record(`Enter until the request is sent, ${sent === 0 ? 'first' : 'later'}`, waited, who);
    await pause(100);
  }
}

/** VS Code's own figure: loading the code and calling `activate`. */
async function activation({ page, command, record }, who) {
  await page.locator('.part.statusbar').click();
  await command('Developer: Show Running Extensions');
  const row = page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: new RegExp(`^${who}`, 'i') });
  record('Activation', Number(/(\d+)ms/.exec(await row.locator('.activation-time').innerText())[1]), who);
}
