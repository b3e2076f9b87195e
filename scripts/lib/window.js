// Opens the extension for a person: in desktop VS Code if there is one, otherwise in code-server.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { installExtension, QUIET_SETTINGS, startCodeServer, writeSettings } from './code-server.js';
import { findDesktopEditor } from './desktop.js';
import { build, packageExtension, ROOT } from './run.js';
import { ensureCodeServer } from './tools.js';

/** The browser keeps secrets by origin, so a key is remembered for as long as the port stays the same. */
const USUAL_PORT = 8123;
const FIRST_SETTINGS = {
  ...QUIET_SETTINGS,
  'workbench.colorTheme': 'Dark Modern',
  // With VS Code's own chat turned off, this side bar opens on Redline.
  'workbench.secondarySideBar.defaultVisibility': 'visible',
  'security.workspace.trust.startupPrompt': 'once',
};

/**
 * Returns the editor's exit code when it ends. code-server keeps its state in `profile`. With `scratch`, desktop VS
 * Code does too, in place of the user's own profile, and the folder is trusted.
 */
export async function openWindow({ folder, env, profile, scratch = false }) {
  const [data, extensions] = ['data', 'extensions'].map((name) => path.join(profile, name));
  if (!fs.existsSync(data)) writeSettings(data, 'User', FIRST_SETTINGS);

  const desktop = findDesktopEditor();
  if (desktop) {
    build();
    const flags = ['--new-window', `--extensionDevelopmentPath=${path.resolve(ROOT)}`];
    if (scratch) {
      flags.push(`--user-data-dir=${data}`, `--extensions-dir=${extensions}`);
      flags.push('--wait', '--disable-workspace-trust', '--use-inmemory-secretstorage');
    }
    const [code] = await once(spawn(desktop, [...flags, folder], { env, stdio: 'inherit' }), 'exit');
    return code ?? 1;
  }

  const command = ensureCodeServer();
  installExtension({ command, vsix: packageExtension(), extensions });
  const password = randomBytes(12).toString('hex');
  const options = { command, data, extensions, env, password, trusted: scratch };
  const server = await startCodeServer({ ...options, port: USUAL_PORT }).catch(() => startCodeServer(options));
  console.log(`\nOpen ${server.urlOf(folder)}\nPassword: ${password}\nCtrl+C stops the editor.`);
  const [code] = await server.exited;
  return code ?? 1;
}
