import fs from 'node:fs';
import { startTools } from '../../support/tools';

export const on = (handler, matcher?) => [
  {
    matcher,
    hooks: [handler].flat().map((each) => (typeof each === 'string' ? { type: 'command', command: each } : each)),
  },
];
/** A command that keeps its input, for `heard`. */
export const RECORD = 'cat >> "$HOME/heard"';
export const prints = (output) => `echo '${JSON.stringify(output)}'`;
export const specific = (hookEventName, output) => prints({ hookSpecificOutput: { hookEventName, ...output } });

export async function startHooked(hooks, { files = {}, permissions = {}, more = {}, ...options } = {}) {
  const redline = await startTools(files, { settings: { hooks, permissions, ...more }, ...options });
  const lines = (name) => {
    const file = `${redline.home}/${name}`;
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
  };
  return { ...redline, lines, heard: () => lines('heard').map((line) => JSON.parse(line)) };
}

export function isAlive(pid) {
  try {
    process.kill(Number(pid), 0);
    return process.platform !== 'linux' || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
