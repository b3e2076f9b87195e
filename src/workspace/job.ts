import { randomUUID } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import type { JobInfo } from '../protocol/jobs';
import type { Command } from './command';
import type { Shell } from './shell';

export interface JobSpec {
  kind: Exclude<JobInfo['kind'], 'schedule'>;
  callId: string;
  text: string;
  description?: string;
  shell: Shell;
  /** The program, for a PowerShell command. */
  powerShell?: string;
  /** Lifted by a move to the background. */
  timeoutMs?: number;
}

const TAIL_CHARACTERS = 2000;
const OPEN_QUESTION =
  /(\[y(es)?\/no?\]|\(y(es)?\/no?[^)\n]*\)|\bpass(word|phrase)\b[^\n]*:|\busername\b[^\n]*:|press (enter|any key)[^\n]*|ok to proceed\?[^\n]*)[ ?:]*$/i;
const NO_TERMINAL =
  /not a (tty|terminal)|terminal is required|terminal prompts disabled|\/dev\/tty|EOF when reading a line|in NonInteractive mode|\[y\/n\]/i;

/** A command of a conversation, in the foreground or the background, and how it ended. */
export class Job {
  readonly id = `job-${randomUUID().slice(0, 6)}`;
  readonly directory: string;
  kind: JobSpec['kind'];
  onOutput: (text: string) => void = () => {};
  /** Why it was stopped, if it was. */
  stoppedBecause?: string;
  /** Its exit status, or a signal's name. */
  status?: number | string;
  /** How many calls are waiting for its end, and will report it. */
  awaitedBy = 0;
  readonly ended: Promise<void>;
  /** It has ended, or moved to the background. */
  readonly released: Promise<void>;
  private readonly release: () => void;
  private rawTail = '';
  private lastOutput?: string;
  private timer?: NodeJS.Timeout;
  private endStrays?: () => Promise<void>;

  constructor(
    readonly spec: JobSpec,
    private readonly command: Command,
  ) {
    const { kind, shell, timeoutMs } = spec;
    this.kind = kind;
    this.directory = shell.directory;
    command.onOutput = (text) => {
      this.rawTail = (this.rawTail + text).slice(-TAIL_CHARACTERS);
      this.onOutput(text);
    };
    if (kind !== 'foreground') this.endStrays = shell.disown();
    if (timeoutMs) this.timer = setTimeout(() => this.timeOut(timeoutMs), timeoutMs);
    this.ended = this.follow();
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    this.released = promise;
    this.release = resolve;
    this.ended.then(resolve, reject);
  }

  get isRunning(): boolean {
    return this.status === undefined;
  }

  get inBackground(): boolean {
    return this.kind === 'background' || this.kind === 'monitor';
  }

  get label(): string {
    return (this.spec.description || this.spec.text).slice(0, 200);
  }

  get tail(): string {
    return stripVTControlCharacters(this.rawTail).toWellFormed();
  }

  /** What went wrong, in a few words. */
  get trouble(): string | undefined {
    const { status, stoppedBecause } = this;
    if (stoppedBecause || !status) return stoppedBecause;
    return typeof status === 'number' ? `exit code ${status}` : `ended by ${status}`;
  }

  /** Its output ends in a question, or it failed for want of a terminal. */
  get seemsToNeedInput(): boolean {
    if (this.status === 0) return false;
    const end = this.tail.slice(-400);
    return OPEN_QUESTION.test(end) || (!this.isRunning && NO_TERMINAL.test(end));
  }

  /** The output since the last time that it was taken. */
  takeOutput(): string {
    const output = this.lastOutput ?? this.command.takeOutput();
    if (!this.isRunning) this.lastOutput = '';
    return output;
  }

  stop(because: string): void {
    if (!this.isRunning) return;
    this.stoppedBecause ??= because;
    this.command.stop();
  }

  moveToBackground(): void {
    clearTimeout(this.timer);
    this.kind = 'background';
    this.endStrays = this.spec.shell.disown();
    this.release();
  }

  private timeOut(timeoutMs: number): void {
    this.endStrays ??= this.spec.shell.disown();
    this.stop(`timed out after ${timeoutMs / 1000} s`);
  }

  private async follow(): Promise<void> {
    let status: number | string = 'a failure to start';
    try {
      status = await this.command.ended;
      if (this.kind === 'foreground') this.spec.shell.carryOver(this.command);
    } finally {
      clearTimeout(this.timer);
      if (this.endStrays) await this.endStrays();
      this.lastOutput = this.command.takeOutput();
      this.status = status;
    }
  }
}
