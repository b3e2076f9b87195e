// Starts code-server, which is VS Code's workbench and extension host behind a browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { run } from './run.js';

/** With these in both the machine's and the user's settings, the editor calls no outside host. */
export const OFFLINE_SETTINGS = {
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'typescript.disableAutomaticTypeAcquisition': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'chat.disableAIFeatures': true,
};

/** User settings for a window that opens without distractions. */
export const QUIET_SETTINGS = {
  ...OFFLINE_SETTINGS,
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'remote.autoForwardPorts': false,
  // In a browser the default is to save after a second, unlike the desktop's.
  'files.autoSave': 'off',
};

/** Writes the settings of a data folder; `scope` is `User` or `Machine`. */
export function writeSettings(data, scope, settings) {
  fs.mkdirSync(path.join(data, scope), { recursive: true });
  fs.writeFileSync(path.join(data, scope, 'settings.json'), JSON.stringify(settings, null, 2));
}

function folderFlags(data, extensions) {
  return ['--config', path.join(data, 'config.yaml'), '--user-data-dir', data, '--extensions-dir', extensions];
}

const withoutGallery = (env) => ({ ...env, EXTENSIONS_GALLERY: '{}' });

/** Makes `extensions` a folder that holds this VSIX alone. */
export function installExtension({ command: [node, entry], vsix, extensions }) {
  fs.rmSync(extensions, { recursive: true, force: true });
  const data = path.join(extensions, '.installer');
  run(node, [entry, ...folderFlags(data, extensions), '--install-extension', vsix], {
    env: withoutGallery({ PATH: process.env.PATH, HOME: data }),
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}

/** Listens on loopback, on a free port by default. Only tests go without a `password`. */
export async function startCodeServer({ command: [node, entry], data, extensions, env, password, trusted, port = 0 }) {
  writeSettings(data, 'Machine', OFFLINE_SETTINGS);
  // code-server reads the password from this file, which keeps it out of the environment of the agent's commands.
  const config = password ? { auth: 'password', password } : { auth: 'none' };
  fs.writeFileSync(path.join(data, 'config.yaml'), JSON.stringify(config), { mode: 0o600 });
  const flags = [
    '--bind-addr',
    `127.0.0.1:${port}`,
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-proxy',
  ];
  if (trusted) flags.push('--disable-workspace-trust');
  const server = spawn(node, [entry, ...folderFlags(data, extensions), ...flags], {
    env: withoutGallery(env),
    // Its own process group, so that it can be ended with its extension hosts and nothing else.
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(server, 'exit');
  const killGroup = () => {
    try {
      process.kill(-server.pid, 'SIGKILL');
    } catch {
      // The group has ended by itself.
    }
  };
  process.prependListener('exit', killGroup);

  let output = '';
  const listening = await new Promise((resolve, reject) => {
    for (const stream of [server.stdout, server.stderr])
      stream.setEncoding('utf8').on('data', (text) => {
        output += text;
        const found = /listening on http:\/\/127\.0\.0\.1:(\d+)\//.exec(output);
        if (found) resolve(found[1]);
      });
    exited.then(() => reject(new Error(`code-server ended before it listened:\n${output}`)), reject);
  });

  // Webviews need a secure context, and `localhost` is one.
  const host = `localhost:${listening}`;
  return {
    host,
    pid: server.pid,
    exited,
    output: () => output,
    urlOf: (folder, more = {}) => `http://${host}/?${new URLSearchParams({ folder, ...more })}`.replaceAll('+', '%20'),
    async stop() {
      process.off('exit', killGroup);
      killGroup();
      await exited;
    },
  };
}
