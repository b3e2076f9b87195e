// What every entry script shares. It loads before `npm ci` has run, so it imports nothing from node_modules.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const ROOT = path.join(import.meta.dirname, '../../');
export const inRoot = (...parts) => path.join(ROOT, ...parts);

/** A failure whose message says all there is to say, so it is shown without a stack. */
export class SetupError extends Error {}

/** Runs an entry script, whose result is the exit code. */
export async function main(script) {
  // By default a signal skips the `exit` handlers that stop the editor and remove scratch folders.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(130));
  try {
    process.exit(await script(process.argv.slice(2)));
  } catch (error) {
    console.error(error instanceof SetupError ? error.message : error);
    process.exit(1);
  }
}

/** Runs a program with its output shown, and says whether it succeeded. */
export function succeeds(program, args, options = {}) {
  const shell = process.platform === 'win32' && program === 'npm';
  return (
    spawnSync(program, args, { cwd: ROOT, stdio: ['ignore', 'inherit', 'inherit'], shell, ...options }).status === 0
  );
}

export function run(program, args, options) {
  if (!succeeds(program, args, options)) throw new SetupError(`This failed: ${[program, ...args].join(' ')}`);
}

/** The first of these programs that is on PATH. */
export function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(fs.existsSync);
}

/** Runs `npm ci` unless node_modules already has every package of the lock file at its version. */
export function ensureDependencies() {
  const packagesIn = (file) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')).packages : {});
  const installed = packagesIn(inRoot('node_modules/.package-lock.json'));
  const complete = Object.entries(packagesIn(inRoot('package-lock.json'))).every(
    ([name, { version, optional }]) => !name || optional || installed[name]?.version === version,
  );
  if (!complete) run('npm', ['ci', '--include=dev']);
}

export const build = () => run(process.execPath, ['scripts/build.js']);

/** Builds, and returns the path of the VSIX. */
export function packageExtension() {
  run('npm', ['run', '--silent', 'package'], { stdio: ['ignore', 'ignore', 'inherit'] });
  return inRoot('redline.vsix');
}
