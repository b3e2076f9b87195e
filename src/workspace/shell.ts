import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { statOf } from './disk';
import { Output } from './output';
import { killGroup, killTagged } from './processes';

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

const UNATTENDED = { PAGER: 'cat', GIT_PAGER: 'cat', GIT_EDITOR: 'false', GIT_TERMINAL_PROMPT: '0', TERM: 'dumb' };
const TAG_VARIABLE = 'REDLINE_SHELL';
/** How long a process may clean up (git removes its lock file) before it is killed. */
const GRACE_MS = 200;

// The extra descriptor does two jobs. The shell reports its last directory on it, and it closes when Redline dies,
// however suddenly, upon which the background job ends the whole group. It moves to a number that scripts do not use.
const WRAPPER = `exec 2>&1 197<&3 3<&-
{ read -r -u 197; kill -KILL 0; } >/dev/null 2>&1 & disown
trap 'pwd -P >&197' EXIT
eval "set --; $1"`.replaceAll('\n', '; ');

/** Runs each command in a new bash, starting where the last one ended. */
export class Shell {
  private readonly tag = randomUUID();
  private lastDirectory: string;
  private mayHaveStrays = false;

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
    const env = { ...(await this.environment()), ...UNATTENDED, [TAG_VARIABLE]: this.tag };
    signal.throwIfAborted();
    // --norc, because bash reads ~/.bashrc when it finds a socket for its input or sees SSH_CLIENT.
    const child = spawn('bash', ['--norc', '-c', WRAPPER, 'bash', command], {
      cwd: this.directory,
      env,
      detached: process.platform !== 'win32',
      windowsHide: true,
      stdio: ['ignore', 'pipe', 'ignore', 'pipe'],
    });
    const output = new Output(path.join(this.outputFolder, `${randomUUID()}.txt`));
    const [, stdout, , control] = child.stdio as unknown as [null, Readable, null, Readable];
    const end = (): void => {
      killGroup(child.pid, 'SIGTERM');
      setTimeout(() => child.exitCode === null && child.signalCode === null && killGroup(child.pid), GRACE_MS).unref();
    };
    let directory = '';
    let timedOut = false;
    control.setEncoding('utf8').on('data', (text: string) => (directory += text));
    control.on('error', () => {});
    stdout.setEncoding('utf8').on('data', (text: string) => {
      try {
        output.add(text);
      } catch {
        end(); // The disk is full.
      }
      onOutput(text);
    });
    const timer = setTimeout(() => {
      timedOut = true;
      end();
    }, timeoutMs);
    signal.addEventListener('abort', end);
    const closed = new Promise((resolve) => child.once('close', resolve));
    try {
      const [code, signalName] = (await once(child, 'exit')) as [number | null, string];
      this.mayHaveStrays = true;
      if (timedOut || signal.aborted) await Promise.race([closed, delay(GRACE_MS)]);
      killGroup(child.pid);
      // A process that left the group may hold the pipe open for ever.
      await Promise.race([closed, delay(GRACE_MS, undefined, { ref: false })]);
      if (directory && process.platform !== 'win32') this.lastDirectory = directory.replace(/\n$/, '');
      return { output: output.finish(), status: code ?? signalName, timedOut };
    } catch (error) {
      throw new Error('Could not start bash. Install it, or put it on the PATH.', { cause: error });
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      stdout.destroy();
      control.destroy();
    }
  }

  /** Ends what commands left running outside their process groups. */
  async endStrays(): Promise<void> {
    if (!this.mayHaveStrays) return;
    this.mayHaveStrays = false;
    await killTagged(`${TAG_VARIABLE}=${this.tag}`);
  }
}
