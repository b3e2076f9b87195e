import { spawn as spawnPlain, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { ReadBuffer, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { spawn } from 'cross-spawn';
import type { LocalDefinition } from '../../context/mcp/definition';
import { killGroup, watchTagged } from '../../workspace/processes';

const TAG_VARIABLE = 'REDLINE_MCP_SERVER';
const GRACE_MS = 1000;
const MAX_MESSAGE_MB = 64;
/** Its input closes when Redline dies, however suddenly. */
const WATCHDOG = 'read -r _; kill -s KILL -- "-$1"';

/** The SDK's own transport ends only the process that it started, which is often a wrapper such as npx. */
export class ProcessTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the process is gone, once it is. */
  ending?: string;
  private child?: ChildProcess;
  private gone: Promise<void> = Promise.resolve();
  private readonly buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_MB * 2 ** 20 });
  /** The buffer copies all that it holds for each chunk, so it is given none until a message ends. */
  private unended = { chunks: [] as Buffer[], bytes: 0 };

  constructor(
    private readonly definition: LocalDefinition,
    private readonly place: { cwd: string; env: NodeJS.ProcessEnv; onStderr: (text: string) => void },
  ) {}

  async start(): Promise<void> {
    const { command, args } = this.definition;
    const tag = randomUUID();
    const env: NodeJS.ProcessEnv = { ...this.place.env, ...this.definition.env, [TAG_VARIABLE]: tag };
    const detached = process.platform !== 'win32';
    const child = (this.child = spawn(command, args, { cwd: this.place.cwd, env, detached, windowsHide: true }));
    const sweep = watchTagged(`${TAG_VARIABLE}=${tag}`, this.place.env);
    const watchdog = detached && child.pid ? watchGroup(child.pid) : undefined;
    child.stdin.on('error', () => {});
    child.stdout.on('data', (chunk: Buffer) => this.receive(chunk));
    child.stderr.setEncoding('utf8').on('data', this.place.onStderr);
    const drained = new Promise((resolve) => child.once('close', resolve));
    this.gone = this.whenEnded(child, env).then(async () => {
      watchdog?.stdin?.destroy();
      await sweep();
      await Promise.race([drained, delay(GRACE_MS, undefined, { ref: false })]);
      for (const stream of child.stdio) stream?.destroy();
      this.onclose?.();
    });
    await once(child, 'spawn');
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin?.write(serializeMessage(message));
    return Promise.resolve();
  }

  async close(): Promise<void> {
    const { child } = this;
    const end = (signal: NodeJS.Signals): void => {
      if (child?.exitCode === null && child.signalCode === null) killGroup(child.pid, signal);
    };
    child?.stdin?.end();
    end('SIGTERM');
    const timer = setTimeout(end, GRACE_MS, 'SIGKILL');
    await this.gone;
    clearTimeout(timer);
  }

  private async whenEnded(child: ChildProcess, env: NodeJS.ProcessEnv): Promise<void> {
    const { command } = this.definition;
    try {
      const [code, signal] = (await once(child, 'exit')) as [number | null, string];
      this.ending ??= code === null ? `It was ended by ${signal}.` : `It exited with status ${code}.`;
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      const where = /[\\/]/.test(command) ? `from ${this.place.cwd}` : `on the PATH: ${env.PATH ?? env.Path}`;
      this.ending = code === 'ENOENT' ? `${command} was not found ${where}` : `${command} could not start: ${message}`;
    }
  }

  private receive(chunk: Buffer): void {
    const { chunks } = this.unended;
    chunks.push(chunk);
    if ((this.unended.bytes += chunk.length) <= MAX_MESSAGE_MB * 2 ** 20 && !chunk.includes('\n')) return;
    this.unended = { chunks: [], bytes: 0 };
    try {
      this.buffer.append(Buffer.concat(chunks));
    } catch {
      this.ending = `It sent a message of more than ${MAX_MESSAGE_MB} MB.`;
      return void this.close();
    }
    for (;;) {
      try {
        const message = this.buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch {
        // Many servers print a greeting among their messages.
      }
    }
  }
}

function watchGroup(pid: number): ChildProcess {
  const stdio = ['pipe', 'ignore', 'ignore'] as const;
  const options = { cwd: '/', env: {}, detached: true, stdio: [...stdio] };
  return spawnPlain('/bin/sh', ['-c', WATCHDOG, 'sh', String(pid)], options).on('error', () => {});
}
