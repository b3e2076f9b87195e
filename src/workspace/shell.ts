import { randomUUID } from 'node:crypto';
import { Command } from './command';
import { statOf } from './disk';
import { briefOutput, hand, launchBash, launchPowerShell, type Launched } from './launch';
import { killGroup, watchTagged } from './processes';
import { unlessStopped } from './waiting';

// An editor that succeeds at once lets `git rebase --continue` go on, while `git commit` stops at its empty message.
const NO_EDITOR = { EDITOR: 'true', VISUAL: 'true', GIT_EDITOR: 'true', GIT_SEQUENCE_EDITOR: 'true' };
const UNATTENDED = { ...NO_EDITOR, PAGER: 'cat', GIT_PAGER: 'cat', GIT_TERMINAL_PROMPT: '0', TERM: 'dumb' };
/** These would send `cd` and `rg` to files that the command does not name, and permission is decided from its words. */
const AS_WRITTEN = { CDPATH: '', RIPGREP_CONFIG_PATH: '' };
const TAG_VARIABLE = 'REDLINE_SHELL';

/** Runs each command in a new shell, starting where the last one ended. The next bash is started ahead of time. */
export class Shell {
  private tag = randomUUID();
  private lastDirectory: string;
  private sweep?: () => Promise<void>;
  private spare?: { bash: Launched; env: string };

  constructor(
    private readonly startFolder: string,
    readonly environment: () => Promise<NodeJS.ProcessEnv>,
    private readonly outputFolder: string,
  ) {
    this.lastDirectory = startFolder;
  }

  get directory(): string {
    return statOf(this.lastDirectory) ? this.lastDirectory : this.startFolder;
  }

  /** `signal` matters only until it has started. With `powerShell`, that program runs it in place of bash. */
  async start(text: string, signal: AbortSignal, powerShell?: string): Promise<Command> {
    const given = await unlessStopped(this.environment(), signal);
    const env = { ...given, ...UNATTENDED, ...AS_WRITTEN, [TAG_VARIABLE]: this.tag };
    const { directory } = this;
    const launched = powerShell
      ? launchPowerShell(powerShell, text, directory, env)
      : hand(this.takeSpare(env) ?? launchBash(directory, env), directory, text);
    this.sweep ??= watchTagged(`${TAG_VARIABLE}=${this.tag}`, env);
    // The file that BASH_ENV names runs as bash starts, and may depend on the moment and the directory.
    if (!powerShell && !given.BASH_ENV) this.launchSpare(env);
    return new Command(launched, this.outputFolder);
  }

  /** What a listing prints in `directory`, in the same surroundings as a command. */
  async peek(text: string, directory: string): Promise<string | undefined> {
    return briefOutput(text, directory, { ...(await this.environment()), ...UNATTENDED, ...AS_WRITTEN });
  }

  /** The next command starts where this one ended. */
  carryOver({ lastDirectory }: Command): void {
    this.lastDirectory = lastDirectory ?? this.lastDirectory;
  }

  /** Ends what commands left running outside their process groups, and the spare. */
  endStrays(): Promise<void> {
    return this.disown()();
  }

  /** What runs now is left alone by `endStrays`. The function given back ends it instead. */
  disown(): () => Promise<void> {
    const { sweep = () => Promise.resolve() } = this;
    this.dropSpare();
    this.sweep = undefined;
    this.tag = randomUUID();
    return sweep;
  }

  private takeSpare(env: NodeJS.ProcessEnv): Launched | undefined {
    const { spare } = this;
    const fits = spare?.env === JSON.stringify(env) && spare.bash.child.stdin.writable;
    if (fits) this.spare = undefined;
    this.dropSpare();
    return fits ? spare.bash : undefined;
  }

  /** Starting a process blocks for some milliseconds, which are best spent while a command runs. */
  private launchSpare(env: NodeJS.ProcessEnv): void {
    try {
      this.spare = { bash: launchBash(this.startFolder, env), env: JSON.stringify(env) };
    } catch {
      // The next command tries again, and reports the cause.
    }
  }

  private dropSpare(): void {
    const child = this.spare?.bash.child;
    this.spare = undefined;
    if (child?.stdin.writable) killGroup(child.pid);
    for (const stream of child?.stdio ?? []) stream?.destroy();
  }
}
