import { randomUUID } from 'node:crypto';
import { tagged } from '../../context/tags';
import type { Attachment } from '../../protocol/attachments';
import type { JobInfo } from '../../protocol/jobs';
import { messageOf, shortened } from '../../protocol/wording';
import { scheduleTools, taskTools, type BackgroundTask } from '../../tools/background';
import { assertRunnable, MAX_TIMEOUT_MS, runCommand } from '../../tools/command';
import type { Tool } from '../../tools/tool';
import type { Job } from '../../workspace/job';
import type { Jobs } from '../../workspace/jobs';
import type { Workspace } from '../../workspace/workspace';
import type { Background } from '../background';
import type { Journal } from '../journal';
import { waitingCallItem } from '../transcript';
import { monitor } from './monitor';
import { Schedules } from './schedules';
import { agentTask, commandTask } from './tasks';

export interface JobDeskOptions {
  journal: Journal;
  background: Background;
  jobs: Jobs;
  /** The conversation's files, with a new shell. */
  newWorkspace: () => Workspace;
  stopAgent: (name: string) => void;
  host: { interactive: boolean; trusted: () => boolean };
}

/** A command that is over by then never shows its buttons, and costs the panel nothing. */
const REFRESH_MS = 500;
const BY_USER = 'stopped by the user';
const BY_CLOSING = 'ended when the conversation closed';

/** Shows a conversation's commands and schedules to the user, and tells the model what becomes of them. */
export class JobDesk {
  private readonly schedules: Schedules;
  private readonly offered = new WeakSet<Job>();

  constructor(private readonly options: JobDeskOptions) {
    const { journal, background, jobs } = options;
    this.schedules = new Schedules(journal, background, () => this.publish());
    jobs.onStart = (job) => this.follow(job);
    jobs.onBackground = (job) => this.adopt(job);
    journal.onEntry(({ type }) => type === 'user' && jobs.running.forEach((job) => this.markUncovered(job)));
    background.signal.addEventListener('abort', () => {
      for (const job of jobs.running) if (job.inBackground) job.stop(BY_CLOSING);
      for (const { id } of this.schedules.infos) this.schedules.takeAway(id, BY_CLOSING);
    });
  }

  /** An unattended run ends with its turn, so nothing can be scheduled in it. */
  tools(): Tool[] {
    const scheduling = this.options.host.interactive ? scheduleTools(this.schedules) : [];
    return [...taskTools((id) => this.taskOf(id)), ...scheduling];
  }

  stop(id: string): void {
    this.options.jobs.find(id)?.stop(BY_USER);
    this.schedules.takeAway(id, 'cancelled by the user');
  }

  moveToBackground(id: string): void {
    this.options.jobs.moveToBackground(id);
  }

  /** The user's own command needs no permission. Nothing is logged or sent unless its output goes with a message. */
  runOwn(text: string): Promise<Attachment> {
    const { journal, background, host, newWorkspace } = this.options;
    if (!host.trusted()) throw new Error('No command runs in Restricted Mode. Trust this folder first.');
    assertRunnable(text);
    const item = { ...waitingCallItem(randomUUID(), 'You ran'), subject: text };
    const onOutput = (text: string): void => journal.emit({ type: 'append', id: item.id, text });
    journal.emit({ type: 'item', item: { ...item, state: 'running' } });
    const context = { callId: item.id, signal: background.signal, onOutput };
    const running = runCommand(newWorkspace(), { kind: 'own', text, timeoutMs: MAX_TIMEOUT_MS }, context)
      .catch((error: unknown) => ({ content: messageOf(error), failed: true, brief: undefined }))
      .then(({ content, failed, brief }): Attachment => {
        journal.emit({ type: 'item', item: { ...item, state: failed ? 'failed' : 'done', brief, text: content } });
        return { kind: 'text', label: `$ ${shortened(text.replace(/\s+/g, ' '), 60)}`, text: `$ ${text}\n${content}` };
      });
    background.hold(running);
    return running;
  }

  private taskOf(id: string): BackgroundTask {
    const { jobs, journal, stopAgent } = this.options;
    const job = jobs.find(id);
    if (job?.inBackground) return commandTask(job);
    if (journal.state.agents.has(id)) return agentTask(id, journal, stopAgent);
    const running = jobs.running.filter((each) => each.inBackground).map((each) => `${each.id} (${each.label})`);
    throw new Error(`There is no background task "${id}". Running commands: ${running.join(', ') || 'none'}.`);
  }

  private follow(job: Job): void {
    if (!this.options.host.interactive) return;
    let lastTail = '';
    const timer = setInterval(() => {
      if (job.tail === lastTail) this.offerTerminal(job);
      lastTail = job.tail;
      this.publish();
    }, REFRESH_MS);
    const finish = (): void => {
      clearInterval(timer);
      this.offerTerminal(job);
      this.publish();
    };
    job.ended.then(finish, finish);
  }

  private adopt(job: Job): void {
    const { background, host } = this.options;
    if (job.kind === 'monitor') monitor(job, background);
    const report = (): void => this.reportEnd(job);
    const reported = job.ended.then(report, report);
    // An unattended run does not wait for a server that never ends. It waits only for it to be stopped.
    if (host.interactive) background.hold(reported);
    else background.signal.addEventListener('abort', () => background.hold(reported));
    if (background.signal.aborted) job.stop(BY_CLOSING);
    this.publish();
    this.markUncovered(job);
  }

  private reportEnd(job: Job): void {
    if (job.awaitedBy > 0) return;
    const { id, label, tail, stoppedBecause } = job;
    const ending = job.trouble ?? 'finished';
    const output = tagged('end-of-output', tail.trimEnd(), { id });
    this.options.background.tell({
      text: `The background command ${id} is over: ${ending}. TaskOutput has all its output.\n${output}`,
      notice: `Background command ${job.trouble ? `(${ending})` : ending}: ${label}`,
      // Whoever stops a command does not want a turn for it.
      quiet: stoppedBecause === BY_USER || stoppedBecause === BY_CLOSING,
    });
  }

  /** Its writes cannot be told from the user's. A rewind to any message from its lifetime says so. */
  private markUncovered({ inBackground, spec }: Job): void {
    if (!inBackground) return;
    const gaps = [`What ${shortened(spec.text, 80)} changed in the background is not covered.`];
    this.options.journal.record({ type: 'touched', touches: [], gaps });
  }

  private offerTerminal(job: Job): void {
    if (this.offered.has(job) || !job.seemsToNeedInput) return;
    this.offered.add(job);
    const terminal = { command: job.spec.text, directory: job.directory };
    const text = `${shortened(job.label, 30)} seems to need input.`;
    this.options.journal.emit({ type: 'item', item: { kind: 'notice', id: job.id, level: 'info', text, terminal } });
  }

  private publish(): void {
    const commands = this.options.jobs.running.map(({ id, kind, label, spec, inBackground, tail }): JobInfo => {
      return { id, kind, label, callId: spec.callId, text: spec.text, tail: inBackground ? tail : undefined };
    });
    this.options.journal.setStatus({ jobs: [...commands, ...this.schedules.infos] });
  }
}
