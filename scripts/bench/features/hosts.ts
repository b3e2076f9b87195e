// Each host, started as its users start it, and taken through one job.
import { execFile, spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { WebSocket } from 'ws';
import { inRoot } from '../../lib/run.js';
import type { Delivery } from '../../../src/protocol/browser';
import { shown } from '../../../src/protocol/changes';
import type { Command } from '../../../src/protocol/commands';
import type { ConversationEvent } from '../../../src/protocol/events';
import { View } from '../../../src/protocol/view';
import { DONE, type Job } from './feature';

export interface Run {
  job: Job;
  prompt: string;
  mode: 'default' | 'acceptEdits';
  resume?: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  nodeOptions: string[];
  /** Aborted when the run is over or has taken too long. */
  signal: AbortSignal;
}

export interface Page {
  send: (command: Command) => void;
  until: (condition: () => unknown) => Promise<void>;
  view: () => View;
  /** The types of the events so far. */
  heard: Set<string>;
}

export interface Terminal {
  /** Types a line, and waits for a text to show. */
  run: (line: string, awaited: string) => Promise<void>;
}

interface Host {
  suits: (job: Job) => boolean;
  run: (run: Run) => Promise<void>;
}

const CLI = inRoot('dist/cli.js');
const POLL_MS = 25;

export const HOSTS: Record<string, Host> = {
  print: {
    suits: (job) => !job.staged && !job.afterwards && !job.dropped,
    run: (run) => ended(start(run, [CLI, '-p', ...argumentsOf(run)])),
  },
  sdk: {
    suits: (job) => !job.afterwards && !job.dropped,
    run(run) {
      const options = JSON.stringify({ prompt: run.prompt, permissionMode: run.mode, resume: run.resume });
      return ended(start(run, [inRoot('scripts/bench/features/sdk-program.js'), options]));
    },
  },
  serve: { suits: ({ afterwards }) => !afterwards || !!afterwards.serve, run: inServe },
  terminal: { suits: ({ afterwards, dropped }) => !dropped && (!afterwards || !!afterwards.terminal), run: inTerminal },
};

function argumentsOf({ mode, resume, prompt }: Run): string[] {
  return ['--permission-mode', mode, ...(resume ? ['--resume', resume] : []), prompt];
}

function start({ cwd, env, nodeOptions, signal }: Run, args: string[]): ChildProcessWithoutNullStreams {
  const child = spawn(process.execPath, [...nodeOptions, ...args], { cwd, env });
  signal.addEventListener('abort', () => child.kill('SIGKILL'));
  child.stdin.end();
  return child;
}

async function ended(child: ChildProcessWithoutNullStreams): Promise<void> {
  let errors = '';
  child.stdout.resume();
  child.stderr.on('data', (text) => (errors += text));
  const [code, signal] = await once(child, 'close');
  if (code !== 0) throw new Error(`It ended with ${code ?? signal}. ${errors}`);
}

async function poll(signal: AbortSignal, condition: () => unknown): Promise<void> {
  while (!(await condition())) await delay(POLL_MS, undefined, { signal });
}

async function inServe(run: Run): Promise<void> {
  const { job, signal } = run;
  const child = start(run, [CLI, 'serve']);
  const address = new URL(String((await once(child.stdout, 'data', { signal }))[0]));
  const socket = new WebSocket(`ws://127.0.0.1:${address.port}`, { maxPayload: 0 }).on('error', () => {});
  await once(socket, 'open', { signal });
  socket.send(JSON.stringify({ token: address.hash.replace('#token=', ''), page: 'bench' }));
  let view: View | undefined;
  let number = 0;
  const heard = new Set<string>();
  socket.on('message', (data) => {
    for (const event of (JSON.parse(String(data)) as Delivery).events ?? []) {
      heard.add(event.type);
      if (event.type === 'snapshot') view = new View(event.snapshot);
      else view?.apply(event as ConversationEvent);
    }
  });
  const send: Page['send'] = (command) => socket.send(JSON.stringify({ number: ++number, command }));
  const until: Page['until'] = (condition) =>
    poll(signal, () => {
      const asked = view?.status.prompts[0];
      if (asked) throw new Error(`It asks: ${JSON.stringify(asked)}`);
      return condition();
    });

  send({ type: 'ready' });
  if (run.resume) send({ type: 'openConversation', id: run.resume });
  await until(() => view && (!run.resume || view.status.title));
  send({ type: 'setMode', mode: run.mode });
  await until(() => view!.status.mode === run.mode);
  if (job.dropped)
    send({ type: 'attach', name: job.dropped.name, base64: Buffer.from(job.dropped.bytes).toString('base64') });
  send({ type: 'send', text: run.prompt });
  await until(() => !view!.status.working && [...view!.items.values()].some(({ text }) => text.includes(DONE)));
  if (job.staged) {
    const files = [...view!.changes.values()].map(shown);
    send({ type: 'decide', stage: 'pending', verdict: 'accept', files, all: true });
    await until(() => view!.changes.size === 0);
  }
  await job.afterwards?.serve?.({ send, until, view: () => view!, heard });
  child.kill('SIGTERM');
  await ended(child);
}

async function inTerminal(run: Run): Promise<void> {
  const { job, cwd, env, signal } = run;
  const server = ['-u', '-f', '/dev/null', '-S', path.join(cwd, '../tmux')];
  const tmux = async (...words: string[]): Promise<string> =>
    (await promisify(execFile)('tmux', [...server, ...words], { cwd, env })).stdout;
  const sees = (awaited: RegExp): Promise<void> =>
    poll(signal, async () => awaited.test(await tmux('capture-pane', '-p', '-S', '-100')));
  const enter = (): Promise<string> => tmux('send-keys', 'Enter');
  const terminal: Terminal = {
    async run(line, awaited) {
      await tmux('send-keys', '-l', line);
      await enter();
      await sees(new RegExp(awaited));
    },
  };
  const command = [process.execPath, ...run.nodeOptions, CLI, ...argumentsOf(run)];
  const shell = ['/bin/sh', '-c', '"$@"; echo It has left; exec cat', 'sh'];
  await tmux('new-session', '-d', '-x', '100', '-y', '40', ...shell, ...command);
  try {
    if (job.staged) {
      // The list of answers ignores keys until it shows this hint.
      await sees(/Not applied yet[^]*↓ to (choose|move)/);
      await tmux('send-keys', 'Down');
      await sees(/^› Accept all/m);
      await enter();
      await sees(/^(?![^]*pending \(\/diff\))[^]* of context/);
    } else {
      await sees(new RegExp(`${DONE}(?![^]*Esc to stop)`));
    }
    await job.afterwards?.terminal?.(terminal);
    await terminal.run('/exit', 'It has left');
  } catch (error) {
    throw new Error(await tmux('capture-pane', '-p'), { cause: error });
  } finally {
    await tmux('kill-server');
  }
}
