import fs from 'node:fs';
import { onPath } from './run.js';

/** Whether a desktop window can open here. REDLINE_EDITOR=code-server says not to try. */
export function hasDisplay() {
  if (process.env.REDLINE_EDITOR === 'code-server') return false;
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** What an environment made from nothing needs before it can open a window. */
export function displayVariables() {
  const names = ['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_RUNTIME_DIR', 'SystemRoot'];
  return Object.fromEntries(names.filter((name) => process.env[name]).map((name) => [name, process.env[name]]));
}

/** The `code` command of an installed desktop VS Code. */
export function findDesktopEditor() {
  if (!hasDisplay()) return undefined;
  const onMac = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';
  return onPath('code', 'code-insiders', 'codium') ?? [onMac].find(fs.existsSync);
}
