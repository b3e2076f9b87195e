import { breathe } from '../store/breathe';
import { Job, type JobSpec } from './job';

const MAX_IN_BACKGROUND = 20;
/** The live view of a command that floods its output stops here. */
const MAX_STREAMED_CHARACTERS = 1_000_000;

/** A conversation's commands, its subagents' too: those that run, and those that ran in the background. */
export class Jobs {
  onStart: (job: Job) => void = () => {};
  onBackground: (job: Job) => void = () => {};
  private readonly known = new Map<string, Job>();

  get running(): Job[] {
    return [...this.known.values()].filter((job) => job.isRunning);
  }

  find(id: string): Job | undefined {
    return this.known.get(id);
  }

  /** Gives the job when it has ended or is in the background. `signal` and `onOutput` hold until then. */
  async run(spec: JobSpec, signal: AbortSignal, onOutput: (text: string) => void): Promise<Job> {
    await breathe();
    if (spec.kind === 'background' || spec.kind === 'monitor') this.assertRoom();
    const job = new Job(spec, await spec.shell.start(spec.text, signal, spec.powerShell));
    this.known.set(job.id, job);
    job.released.catch(() => {});
    this.onStart(job);
    if (job.inBackground) {
      this.onBackground(job);
      return job;
    }
    let streamed = 0;
    job.onOutput = (text) => {
      if (streamed < MAX_STREAMED_CHARACTERS && !job.inBackground) onOutput(text);
      streamed += text.length;
    };
    const stop = (): void => job.stop('stopped');
    signal.addEventListener('abort', stop);
    if (signal.aborted) stop();
    try {
      await job.released;
      return job;
    } finally {
      signal.removeEventListener('abort', stop);
      if (!job.inBackground) this.known.delete(job.id);
    }
  }

  moveToBackground(id: string): void {
    const job = this.known.get(id);
    if (job?.kind !== 'foreground' || !job.isRunning || job.stoppedBecause) return;
    this.assertRoom();
    job.moveToBackground();
    this.onBackground(job);
  }

  private assertRoom(): void {
    if (this.running.filter((job) => job.inBackground).length >= MAX_IN_BACKGROUND)
      throw new Error(`${MAX_IN_BACKGROUND} commands are running in the background. Stop one first.`);
  }
}
