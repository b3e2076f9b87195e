import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { setImmediate as afterPendingReads, setTimeout as delay } from 'node:timers/promises';
import { statOf } from './disk';
import { Output } from './output';
import { killGroup, watchTagged } from './processes';

export interface CommandOptions {
  timeoutMs: number;
  signal: AbortSignal;
  onOutput: (text: string) => void;
}

export interface CommandResult {
  output: string;
  /** An exit status, or the name of the signal that ended the shell. */
  status: number | string;
  timedOut: boolean;
}

// An editor that succeeds at once lets `git rebase --continue` go on, while `git commit` stops at its empty message.
const NO_EDITOR = { EDITOR: 'true', VISUAL: 'true', GIT_EDITOR: 'true', GIT_SEQUENCE_EDITOR: 'true' };
const UNATTENDED = { ...NO_EDITOR, PAGER: 'cat', GIT_PAGER: 'cat', GIT_TERMINAL_PROMPT: '0', TERM: 'dumb' };
/** These would send `cd` and `rg` to files that the command does not name, and permission is decided from its words. */
const AS_WRITTEN = { CDPATH: '', RIPGREP_CONFIG_PATH: '' };
const TAG_VARIABLE = 'REDLINE_SHELL';
/** How long a process may clean up (git removes its lock file) before it is killed. */
const GRACE_MS = 200;
/** How long to wait for the end of the output, which a process that left the group may hold open for ever. */
const DRAIN_MS = 1000;
/** The live view of a command that floods its output stops here. */
const MAX_STREAMED_CHARACTERS = 1_000_000;

/** The extra descriptor closes when Redline dies, however suddenly, upon which this ends the whole group. */
const WATCHDOG = '{ read -r -u 197; kill -KILL 0; } >/dev/null 2>&1';
/** Node hands over a socket, which Linux will not open as /dev/stdout or /dev/stderr, so a pipe goes between. */
const RELAY = 'command -p cat <&0';
const REPORT_DIRECTORY = '{ pwd -P && printf "\\0"; } >&197 || :';
// One line, so that bash numbers the command's lines from 1. Neither helper is the shell's child, so `wait` ignores them.
const WRAPPER = [
  // The extra descriptor moves to a number that scripts do not use.
  'exec 197<&3 3<&-',
  "trap '' TERM",
  `exec > >(${WATCHDOG} & ${RELAY} &) 2>&1`,
  'trap - TERM',
  `trap '{ ${REPORT_DIRECTORY}; } 2>/dev/null' EXIT`,
  'eval "set --; $1"',
  // The command may have replaced the trap with its own.
  `{ set -- $?; set +x; ${REPORT_DIRECTORY}; } 2>/dev/null`,
  'exit $1',
].join('; ');

/** Runs each command in a new bash, starting where the last one ended. */
export class Shell {
  private readonly tag = randomUUID();
  private lastDirectory: string;
  private sweep?: () => Promise<void>;

  constructor(
    private readonly startFolder: string,
    private readonly environment: () => Promise<NodeJS.ProcessEnv>,
    private readonly outputFolder: string,
  ) {
    this.lastDirectory = startFolder;
  }

  get directory(): string {
    return statOf(this.lastDirectory) ? this.lastDirectory : this.startFolder;
  }

  async run(command: string, { timeoutMs, signal, onOutput }: CommandOptions): Promise<CommandResult> {
    const env = {
      ...(await unlessStopped(this.environment(), signal)),
      ...UNATTENDED,
      ...AS_WRITTEN,
      [TAG_VARIABLE]: this.tag,
    };
    // --norc, because bash reads ~/.bashrc when it finds a socket for its input or sees SSH_CLIENT.
    const child = spawn('bash', ['--norc', '-c', WRAPPER, 'bash', command], {
      cwd: this.directory,
      env,
      detached: process.platform !== 'win32',
      windowsHide: true,
      stdio: ['ignore', 'pipe', 'ignore', 'pipe'],
    });
    this.sweep ??= watchTagged(`${TAG_VARIABLE}=${this.tag}`, env);
    const output = new Output(path.join(this.outputFolder, `${randomUUID()}.txt`));
    const [, stdout, , control] = child.stdio as unknown as [null, Readable, null, Readable];
    const end = (): void => {
      killGroup(child.pid, 'SIGTERM');
      setTimeout(() => child.exitCode === null && child.signalCode === null && killGroup(child.pid), GRACE_MS).unref();
    };
    let reports = '';
    let streamed = 0;
    let timedOut = false;
    control.setEncoding('utf8').on('data', (text: string) => (reports += text));
    control.on('error', () => {});
    stdout.setEncoding('utf8').on('data', (text: string) => {
      try {
        output.add(text);
      } catch {
        end(); // The disk is full.
      }
      if (streamed < MAX_STREAMED_CHARACTERS) onOutput(text);
      streamed += text.length;
    });
    const timer = setTimeout(() => {
      timedOut = true;
      end();
    }, timeoutMs);
    signal.addEventListener('abort', end);
    const drained = new Promise((resolve) => stdout.once('close', resolve));
    const closed = new Promise((resolve) => child.once('close', resolve));
    try {
      const [code, signalName] = (await once(child, 'exit').catch((error: unknown) => {
        throw new Error('Could not start bash. Install it, or put it on the PATH.', { cause: error });
      })) as [number | null, string];
      clearTimeout(timer);
      const cutShort = timedOut || signal.aborted;
      if (!cutShort) killGroup(child.pid, 'SIGTERM');
      await atMost(cutShort ? GRACE_MS : DRAIN_MS, drained);
      killGroup(child.pid);
      if (timedOut) await this.endStrays();
      await atMost(GRACE_MS, closed);
      const directory = reports.split('\n\0').at(-2);
      if (directory && process.platform !== 'win32') this.lastDirectory = directory;
      return { output: output.finish(), status: code ?? signalName, timedOut };
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      stdout.destroy();
      control.destroy();
    }
  }

  /** Ends what commands left running outside their process groups. */
  async endStrays(): Promise<void> {
    const { sweep } = this;
    this.sweep = undefined;
    await sweep?.();
  }
}

export async function atMost(milliseconds: number, event: Promise<unknown>): Promise<void> {
  await Promise.race([event, delay(milliseconds, undefined, { ref: false }).then(() => afterPendingReads())]);
}

/** A slow profile must not hold up Stop. */
export async function unlessStopped<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  signal.throwIfAborted();
  const done = new AbortController();
  await Promise.race([work, once(signal, 'abort', { signal: done.signal })]).finally(() => done.abort());
  signal.throwIfAborted();
  return work;
}
