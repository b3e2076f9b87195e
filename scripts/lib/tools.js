// Finds the editor, the browser and the terminal that the tests need, and fetches them when they are missing.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { inRoot, onPath, SetupError, succeeds } from './run.js';

const CODE_SERVER_VERSION = '4.114.0';

/** A folder that all of a user's checkouts share. */
export function inCache(...parts) {
  const caches = process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache');
  return path.resolve(process.env.REDLINE_DEV_CACHE || path.join(caches, 'redline-dev'), ...parts);
}

/** `[node, entry.js]` of a conda environment or a standalone release. conda's own wrapper would rewrite arguments. */
function codeServerIn(folder) {
  return [
    ['bin/node', 'share/code-server/out/node/entry.js'],
    ['lib/node', 'out/node/entry.js'],
  ]
    .map((files) => files.map((file) => path.resolve(folder, file)))
    .find((files) => files.every(fs.existsSync));
}

/** The command that starts code-server. */
export function ensureCodeServer() {
  const given = process.env.REDLINE_CODE_SERVER;
  if (given) return codeServerIn(given) ?? fail(`REDLINE_CODE_SERVER is ${given}, which holds no code-server.`);
  const folder = inCache(`code-server-${CODE_SERVER_VERSION}`);
  // An interrupted installation can have both files and still lack others.
  const finished = path.join(folder, '.finished');
  if (fs.existsSync(finished)) return codeServerIn(folder);

  const advice = 'or set REDLINE_CODE_SERVER to the folder of a code-server release.';
  const micromamba =
    onPath('micromamba') ?? fail(`Cannot install code-server without micromamba. Put that on PATH, ${advice}`);
  console.log(`Installing code-server ${CODE_SERVER_VERSION} in ${folder}`);
  fs.rmSync(folder, { recursive: true, force: true });
  const from = ['--override-channels', '--channel', 'conda-forge', `code-server=${CODE_SERVER_VERSION}`];
  if (!succeeds(micromamba, ['create', '--yes', '--quiet', '--prefix', folder, ...from]))
    fail(`micromamba could not install code-server. Try again, ${advice}`);
  fs.writeFileSync(finished, '');
  return codeServerIn(folder);
}

/** The path of a Chromium or Chrome. */
export async function ensureBrowser() {
  const given = process.env.CHROMIUM_PATH;
  if (given) return fs.existsSync(given) ? given : fail(`CHROMIUM_PATH is ${given}, which does not exist.`);
  const { chromium } = await import('playwright-core');
  const find = () =>
    onPath('chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable') ??
    ['/Applications/Google Chrome.app/Contents/MacOS/Google Chrome', chromium.executablePath()].find(fs.existsSync);

  if (!find()) installAsRoot('chromium');
  if (!find()) succeeds(process.execPath, [inRoot('node_modules/playwright-core/cli.js'), 'install', 'chromium']);
  return find() ?? fail('Cannot install Chromium. Put it on PATH, or set CHROMIUM_PATH to it or to Chrome.');
}

export function ensureTmux() {
  if (!onPath('tmux')) installAsRoot('tmux');
  if (!onPath('tmux')) fail('The tests of the terminal chat need tmux. Install it, and put it on PATH.');
}

function installAsRoot(name) {
  if (process.getuid?.() !== 0 || !onPath('apt-get')) return;
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  succeeds('apt-get', ['update', '-qq'], { env });
  succeeds('apt-get', ['install', '-qq', '--yes', '--no-install-recommends', name], { env });
}

function fail(message) {
  throw new SetupError(message);
}
