import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Handler } from '../../context/hooks/handlers';
import type { HookOrigin } from '../../context/hooks/hooks';
import { withVariables } from '../../context/plugins';
import { breathe } from '../../store/breathe';
import { withoutCredentials } from '../../workspace/environment';
import { killGroup, watchTagged } from '../../workspace/processes';
import { atMost, unlessStopped } from '../../workspace/waiting';
import type { HookReply } from './output';

export interface RunnerOptions {
  projectFolder: string;
  /** Already without Redline's credentials. */
  environment: () => Promise<NodeJS.ProcessEnv>;
  outputFolder: string;
}

export interface HookRun extends Pick<HookOrigin, 'variables'> {
  /** JSON. */
  input: string;
  directory: string;
  /** Whether it gets a `CLAUDE_ENV_FILE`. */
  mayExport: boolean;
  signal: AbortSignal;
}

const TAG_VARIABLE = 'REDLINE_HOOK';
const MAX_OUTPUT_CHARACTERS = 4_000_000;
const MAX_TOLD_CHARACTERS = 10_000;
/** How long to wait for the end of the output, which something left in the background may hold open. */
const DRAIN_MS = 200;
const SHELL_VARIABLES = /^(_|SHLVL|PWD|OLDPWD|REDLINE_HOOK)$/;

/** Runs one conversation's `command` and `http` hooks. */
export class HookRunner {
  /** What SessionStart hooks have exported for later commands. */
  exported: NodeJS.ProcessEnv = {};
  private readonly tag = randomUUID();
  private exporting: Promise<unknown> = Promise.resolve();
  private sweep?: () => Promise<void>;

  constructor(private readonly options: RunnerOptions) {}

  async command(handler: Handler<'command'>, run: HookRun): Promise<HookReply> {
    const variables: Record<string, string> = { CLAUDE_PROJECT_DIR: this.options.projectFolder, ...run.variables };
    const base = await unlessStopped(this.options.environment(), run.signal);
    // Starting a process takes milliseconds, and an event may have dozens of hooks.
    await breathe();
    run.signal.throwIfAborted();
    const env = { ...base, ...variables, CLAUDECODE: '1' };
    if (variables.CLAUDE_PLUGIN_DATA) fs.mkdirSync(variables.CLAUDE_PLUGIN_DATA, { recursive: true });
    const words = commandWords(handler, variables);
    if (!run.mayExport) return this.spawn(words, env, run);

    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'redline-hook-'));
    const file = path.join(folder, 'environment.sh');
    try {
      fs.writeFileSync(file, '');
      const reply = await this.spawn(words, { ...env, CLAUDE_ENV_FILE: file }, run);
      if (fs.statSync(file, { throwIfNoEntry: false })?.size) await this.takeExports(file, env, run);
      return reply;
    } finally {
      fs.rmSync(folder, { recursive: true, force: true });
    }
  }

  async http({ url, headers = {}, allowedEnvVars = [] }: Handler<'http'>, run: HookRun): Promise<HookReply> {
    const { input, signal } = run;
    const env = await unlessStopped(this.options.environment(), signal);
    const expanded = (value: string): string =>
      value
        .replace(/\$\{(\w+)\}|\$(\w+)/g, (_, braced?: string, bare?: string) => {
          const name = braced ?? bare ?? '';
          return (allowedEnvVars.includes(name) && env[name]) || '';
        })
        .replace(/[\r\n\0]/g, '');
    const sent = new Headers(Object.entries(headers).map(([name, value]): [string, string] => [name, expanded(value)]));
    sent.set('content-type', 'application/json');
    // A redirect would take the input and the headers to an address that nobody approved.
    const response = await fetch(url, { method: 'POST', headers: sent, body: input, redirect: 'manual', signal });
    let stdout = '';
    for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      if ((stdout += text).length > MAX_OUTPUT_CHARACTERS) break;
    }
    if (!response.ok) throw new Error(`The server answered ${response.status}.`);
    return { status: 0, stdout, stderr: '' };
  }

  /** A long text goes to a file that the model can read. */
  bounded(text: string): string {
    if (text.length <= MAX_TOLD_CHARACTERS) return text;
    const file = path.join(this.options.outputFolder, `${randomUUID()}.txt`);
    fs.mkdirSync(this.options.outputFolder, { recursive: true, mode: 0o700 });
    fs.writeFileSync(file, text, { mode: 0o600 });
    return `${text.slice(0, MAX_TOLD_CHARACTERS).toWellFormed()}\n[The whole text is in ${file}]`;
  }

  /** Ends whatever hooks left in the background. */
  async close(): Promise<void> {
    await this.sweep?.();
    this.sweep = undefined;
  }

  /** One at a time, so that two hooks can both add to the PATH. */
  private takeExports(file: string, env: NodeJS.ProcessEnv, run: HookRun): Promise<void> {
    const taken = this.exporting.then(async () => {
      const before = { ...env, ...this.exported };
      const words = ['bash', '--norc', '-c', 'set -a; . "$1" >&2; command -p env -0', 'bash', file];
      const { stdout } = await this.spawn(words, before, run);
      for (const [, name = '', value] of stdout.matchAll(/([^=\0]+)=([^\0]*)\0/g))
        if (before[name] !== value && !SHELL_VARIABLES.test(name)) this.exported[name] = value;
      this.exported = withoutCredentials(this.exported);
    });
    this.exporting = taken.catch(() => {});
    return taken;
  }

  private async spawn([program = '', ...args]: string[], env: NodeJS.ProcessEnv, run: HookRun): Promise<HookReply> {
    const { input, directory, signal } = run;
    signal.throwIfAborted();
    this.sweep ??= watchTagged(`${TAG_VARIABLE}=${this.tag}`, env);
    const tag = `${this.tag}-${randomUUID()}`;
    const child = spawn(program, args, {
      cwd: directory,
      env: { ...env, [TAG_VARIABLE]: tag },
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text: string) => {
        if (output[name].length < MAX_OUTPUT_CHARACTERS) output[name] += text;
      });
    }
    // A hook need not read its input.
    child.stdin.on('error', () => {}).end(`${input}\n`);
    const closed = new Promise((resolve) => child.once('close', resolve));
    try {
      const [code, signalName] = (await once(child, 'exit', { signal })) as [number | null, string];
      await atMost(DRAIN_MS, closed);
      return { ...output, status: code ?? signalName };
    } catch (error) {
      killGroup(child.pid, 'SIGTERM');
      await atMost(DRAIN_MS, closed);
      killGroup(child.pid);
      await watchTagged(`${TAG_VARIABLE}=${tag}`, env)();
      throw error;
    }
  }
}

function commandWords({ command, args, shell }: Handler<'command'>, variables: Record<string, string>): string[] {
  if (args) return [command, ...args].map((word) => withVariables(word, variables));
  // A path that the shell could take for code reaches it as a variable instead.
  const plain = Object.entries(variables).filter(([, value]) => /^[\w@%+=:,./-]*$/.test(value));
  const line = withVariables(command, Object.fromEntries(plain));
  const onWindows = process.platform === 'win32';
  if (shell === 'powershell') return [onWindows ? 'powershell' : 'pwsh', '-NoProfile', '-Command', line];
  return shell === 'bash' || onWindows ? ['bash', '--norc', '-c', line] : ['/bin/sh', '-c', line];
}
