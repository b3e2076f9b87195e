/* global window, indexedDB */
// What a scene measures with: fresh windows of one editor, and the clocks around them.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';
import { withEditor } from '../lib/editor.js';
import { inRoot } from '../lib/run.js';
import { probe } from './probe.js';

/** The floor's manifest binds these keys. */
const OPENING_KEYS = { floor: 'F6', redline: 'F7' };
export const HISTORY_KEY = 'F8';
const PATIENCE_MS = 15_000;
/** For VS Code's own extensions to finish starting. */
const SETTLING_MS = 1500;

const now = () => performance.timeOrigin + performance.now();

/** Runs `scene` in an editor with the options of `withEditor`. With `profile`, it writes CPU profiles to .cache/profiles. */
export async function withStage(options, { record, profile }, scene) {
  /** For each request to the fake: when its last byte arrived, and when each token of the reply was written. */
  const exchanges = [];
  function stamp({ request, response }) {
    const exchange = { written: [] };
    exchanges.push(exchange);
    request.on('end', () => (exchange.arrived = now()));
    const write = response.write.bind(response);
    response.write = (bytes) => {
      if (bytes.includes('"text_delta"')) exchange.written.push(now());
      return write(bytes);
    };
  }
  subscribe('http.server.request.start', stamp);
  await withEditor({ ...options, beside: [inRoot('scripts/bench/floor')] }, async (editor) => {
    await editor.page.addInitScript(probe);
    try {
      await scene({ ...editor, ...actionsOn(editor, record, profile), exchanges, record });
    } catch (error) {
      await editor.screenshot(inRoot('.cache/failures/bench.png'));
      throw error;
    }
    if (editor.fake.rejections.length > 0) throw new Error(`The fake rejected: ${editor.fake.rejections[0]}`);
  }).finally(() => unsubscribe('http.server.request.start', stamp));
}

function actionsOn({ page, server, root, home, ready }, record, profile) {
  const socketPath = path.join(home, 'observer.sock');

  async function observer(question) {
    const [response] = await once(http.get({ socketPath, path: `/${question}`, agent: false }), 'response');
    return json(response);
  }

  async function observerStarted() {
    for (const deadline = now() + PATIENCE_MS; !fs.existsSync(socketPath); await pause(50))
      if (now() > deadline) throw new Error('The floor extension did not start.');
  }

  /** The time from the last key or click of `action` until a webview has painted what is `awaited` (see probe.js). */
  async function untilPainted(awaited, action) {
    await page.evaluate((awaited) => {
      window.probe.reached = new Promise((resolve) => (window.probe.awaited = { ...awaited, resolve }));
    }, awaited);
    await action();
    const late = pause(PATIENCE_MS, undefined, { ref: false });
    const time = await Promise.race([page.evaluate(() => window.probe.reached), late]);
    if (time === undefined) throw new Error(`This was never painted: ${JSON.stringify(awaited)}`);
    return time;
  }

  async function startProfiles() {
    const session = await page.context().newCDPSession(page);
    await session.send('Profiler.enable');
    await Promise.all([session.send('Profiler.start'), observer('startProfile')]);
    return async (name) => {
      const profiles = { host: await observer('stopProfile'), page: (await session.send('Profiler.stop')).profile };
      fs.mkdirSync(inRoot('.cache/profiles'), { recursive: true });
      for (const [side, taken] of Object.entries(profiles))
        fs.writeFileSync(inRoot('.cache/profiles', `${name}.${side}.cpuprofile`), JSON.stringify(taken));
    };
  }

  return {
    observer,
    untilPainted,
    probed: (name) => page.evaluate((name) => window.probe[name], name),
    setProbe: (values) => page.evaluate((values) => void Object.assign(window.probe, values), values),

    /** A new extension host, in a window that remembers nothing. The browser keeps its caches, as an editor does. */
    async freshWindow() {
      await observerStarted();
      await page.goto(`http://${server.host}/healthz`);
      fs.rmSync(socketPath, { force: true });
      await page.evaluate(async () => {
        for (const { name } of await indexedDB.databases())
          if (name.includes('state-db')) indexedDB.deleteDatabase(name);
      });
      await page.goto(server.urlOf(root));
      await ready();
      await observerStarted();
      await pause(SETTLING_MS);
    },

    /** Opens the chat of `who`, which is `redline` or `floor`, and gives the time until the cursor is in its input. */
    open: (who) => untilPainted({ selector: 'textarea:focus' }, () => page.keyboard.press(OPENING_KEYS[who])),

    /** Types at a quick typist's pace, out of step with the frames. */
    async typeKeys(text) {
      for (const [index, key] of [...text].entries()) {
        await page.keyboard.press(key);
        await pause(40 + ((index * 7) % 17));
      }
    },

    /** Records the extension host's longest block during `work`. */
    async watchingHost(during, who, work) {
      const saveProfiles = profile && (await startProfiles());
      await observer('block');
      const result = await work();
      record(`Host blocked: ${during}`, await observer('block'), who);
      if (saveProfiles) await saveProfiles(`${who}-${during.replace(/\W+/g, '-')}`);
      return result;
    },
  };
}
