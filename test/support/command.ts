import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { onTestFinished } from 'vitest';

export const CLI = path.resolve(import.meta.dirname, '../../dist/cli.js');

/** Starts the built command in a scratch project. */
export function startCommand(project, args, { input = undefined, env = {} } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd: project.root,
    env: { ...project.env, ...env },
    stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  child.stdin?.end(input);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  return { child, output, finished: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

export const runCommand = (project, args, options?) => startCommand(project, args, options).finished;
