import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { Launched } from './launch';
import { Output } from './output';
import { killGroup } from './processes';
import { atMost } from './waiting';

/** How long a process may clean up (git removes its lock file) before it is killed. */
const GRACE_MS = 200;
/** How long to wait for the end of the output, which a process that left the group may hold open for ever. */
const DRAIN_MS = 1000;
const REPORTED_DIRECTORY = /\0([^\0]+)\n\0$/;

/** One running command. When its shell exits, so does the rest of its process group. */
export class Command {
  onOutput: (text: string) => void = () => {};
  /** An exit status, or the name of the signal that ended the shell. It rejects if the shell did not start. */
  readonly ended: Promise<number | string>;
  private output: Output;
  private reports = '';
  private stopped = false;

  constructor(
    private readonly launched: Launched,
    private readonly outputFolder: string,
  ) {
    this.output = this.newOutput();
    const { stdout, stderr } = launched.child;
    stdout.setEncoding('utf8').on('data', (text: string) => this.add(text));
    stderr.setEncoding('utf8').on('data', (text: string) => {
      if (launched.reportsDirectory) this.reports += text;
      else this.add(text);
    });
    this.ended = this.follow();
  }

  /** Where the shell was when it ended. */
  get lastDirectory(): string | undefined {
    const reported = REPORTED_DIRECTORY.exec(this.reports)?.[1];
    return reported && path.resolve(reported);
  }

  /** The output since the last time that it was taken. */
  takeOutput(): string {
    const { output } = this;
    this.output = this.newOutput();
    return output.finish().trimEnd();
  }

  stop(): void {
    const { child } = this.launched;
    const isRunning = (): boolean => child.exitCode === null && child.signalCode === null;
    if (this.stopped || !isRunning()) return;
    this.stopped = true;
    killGroup(child.pid, 'SIGTERM');
    setTimeout(() => isRunning() && killGroup(child.pid), GRACE_MS).unref();
  }

  private newOutput(): Output {
    return new Output(path.join(this.outputFolder, `${randomUUID()}.txt`));
  }

  private add(text: string): void {
    try {
      this.output.add(text);
    } catch {
      this.stop(); // The disk is full.
    }
    this.onOutput(text);
  }

  private async follow(): Promise<number | string> {
    const { child, exit } = this.launched;
    const drained = new Promise((resolve) => child.stdout.once('end', resolve));
    const closed = new Promise((resolve) => child.once('close', resolve));
    try {
      const status = await exit;
      if (status instanceof Error) throw status;
      if (!this.stopped) killGroup(child.pid, 'SIGTERM');
      await atMost(this.stopped ? GRACE_MS : DRAIN_MS, drained);
      killGroup(child.pid);
      if (!this.lastDirectory) await atMost(GRACE_MS, closed);
      return status;
    } finally {
      for (const stream of child.stdio) stream?.destroy();
    }
  }
}
