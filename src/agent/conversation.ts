import type { CommandOf, ConversationCommand, Handlers } from '../protocol/commands';
import { callHandler } from '../protocol/handlers';
import { assertFitsMessage, type ReportName, type ReportRow } from '../protocol/input';
import { modelInfo } from '../protocol/models';
import { modeAfter } from '../protocol/modes';
import type { View } from '../protocol/view';
import { messageOf, titleFrom } from '../protocol/wording';
import type { Entry, UserMessage } from '../store/entries';
import type { Workspace } from '../workspace/workspace';
import type { Background } from './background';
import type { PromptCommands } from './expansion';
import type { Inspected } from './inspector/inspect';
import type { JobDesk } from './jobs/desk';
import type { Listener } from './journal';
import type { Admission } from './loop/admission';
import { Scheduler } from './loop/scheduler';
import type { TurnOptions } from './loop/turn';
import type { McpLink } from './mcp';
import type { Permissions } from './permissions/permissions';
import type { PlanDesk } from './permissions/plan';
import type { Prompts } from './prompts';
import { showModels } from './provider-change';
import type { ReportFacts } from './reports/facts';
import { stageCodeBlock } from './review/code-block';
import { lineComment, redoRequest } from './review/messages';
import type { Review } from './review/review';
import type { Checkpoints } from './rewind/checkpoints';
import type { Team } from './subagents/team';
import type { Toolbox } from './toolbox';
import { ENDED_NOTICE } from './user-tools';

export interface ConversationParts extends TurnOptions {
  prompts: Prompts;
  permissions: Permissions;
  planDesk: PlanDesk;
  admission: Admission;
  background: Background;
  team: Team;
  jobDesk: JobDesk;
  workspace: Workspace;
  commands: PromptCommands;
  mcp: McpLink;
  reportFacts: ReportFacts;
  /** Looks for new skills and agents. */
  rescan: () => Promise<void>;
  gatherAhead: () => void;
}

const LOCK_CHECK_MS = 1000;

/** What a host holds: commands go in, and events come out. */
export class Conversation {
  private readonly scheduler: Scheduler;
  private lockWatch?: NodeJS.Timeout;

  private readonly handlers: Handlers<ConversationCommand> = {
    stop: () => this.scheduler.stop(),
    stopJob: ({ id }) => this.jobDesk.stop(id),
    moveToBackground: ({ id }) => this.jobDesk.moveToBackground(id),
    stopAgent: ({ name }) => this.parts.team.stop(name),
    continue: () => this.view.status.unfinished && this.scheduler.startTurn(),
    compact: ({ focus }) => this.scheduler.compact(focus),
    dropQueued: ({ id }) => this.takeQueued(id),
    requeue: ({ id, untilEnd }) => {
      const message = this.takeQueued(id);
      if (message) this.send(message, untilEnd);
    },
    setMode: ({ mode }) => this.permissions.setMode(mode),
    cycleMode: () => this.permissions.setMode(modeAfter(this.view.status.mode, this.view.status.modes)),
    addDirectory: async ({ path }) => {
      const folder = await this.permissions.addDirectory(path);
      this.parts.journal.flash('info', `${folder} counts as workspace in this conversation.`);
    },
    trustFolder: ({ fingerprints }) => this.permissions.trustFolder(fingerprints),
    retryDenied: ({ id }) => this.send({ ...this.permissions.approveRetry(id), literal: true }),
    refreshServers: (command) => this.mcp.handle(command),
    addServer: (command) => this.mcp.handle(command),
    manageServer: (command) => this.mcp.handle(command),
    refreshPermissions: () => this.permissions.refresh(),
    annotatePlan: ({ id, comments }) => this.parts.planDesk.annotate(id, comments),
    answerQuestions: (answer) => this.parts.prompts.answer(answer),
    answerPlan: (answer) => this.parts.prompts.answer(answer),
    setModel: ({ model, effort }) => this.parts.journal.prefer({ type: 'model', model: modelInfo(model).id, effort }),
    sendSuggestion: ({ text }) => this.send({ text, attachments: [], chips: [] }),
    typing: () => this.getReady(),
    takeOver: () => this.view.status.readOnly && this.load(true),
    previewRewind: ({ messageId }) => this.checkpoints.preview(messageId),
    answer: (answer) => this.parts.prompts.answer(answer),
    decide: (decision) => this.review.decide(decision),
    settleStale: (command) => this.settleStale(command),
    tryChanges: ({ files }) => this.review.tryOut(files),
    commentOnLine: (comment) => this.send(lineComment(this.parts.workspace.paths, comment)),
    proposeCode: async (command) => {
      this.ensureLog(`Change to ${this.parts.workspace.paths.label(command.path)}`);
      await stageCodeBlock(command, this.parts);
    },
  };

  constructor(private readonly parts: ConversationParts) {
    this.scheduler = new Scheduler(parts);
  }

  get id(): string {
    return this.parts.journal.id;
  }

  get view(): View {
    return this.parts.journal.view;
  }

  get permissions(): Permissions {
    return this.parts.permissions;
  }

  get review(): Review {
    return this.parts.review;
  }

  get checkpoints(): Checkpoints {
    return this.parts.checkpoints;
  }

  get commands(): PromptCommands {
    return this.parts.commands;
  }

  get background(): Background {
    return this.parts.background;
  }

  get jobDesk(): JobDesk {
    return this.parts.jobDesk;
  }

  get mcp(): McpLink {
    return this.parts.mcp;
  }

  get team(): Team {
    return this.parts.team;
  }

  get toolbox(): Toolbox {
    return this.parts.toolbox;
  }

  /** Hears deltas from now on; `view.snapshot()` is what they apply to. */
  subscribe(listener: Listener): () => void {
    return this.parts.journal.subscribe(listener);
  }

  /** Hears each fact that is logged from now on. */
  onEntry(listener: (entry: Entry) => void): () => void {
    return this.parts.journal.onEntry(listener);
  }

  /** Loads what is saved, as the writer unless another process is. */
  async open(): Promise<void> {
    const { log } = this.parts.journal;
    if (log.exists) await this.load(!log.heldElsewhere);
    this.lockWatch = setInterval(() => void this.followLock().catch(() => {}), LOCK_CHECK_MS).unref();
  }

  /** Starts a turn, or joins the running one. It throws if the message could not be saved. */
  send(message: UserMessage, untilEnd = false): void {
    if (!message.text.trim()) throw new Error('The message is empty.');
    assertFitsMessage(message.text);
    const { journal, prompts } = this.parts;
    this.commands.assertKnown(message.text);
    this.checkpoints.assertNotRewinding();
    if (journal.state.ended) throw new Error(ENDED_NOTICE);
    this.ensureLog(message.text);
    const waitsInLine = this.scheduler.isRunning || journal.state.queue.size > 0;
    if (waitsInLine) journal.record({ type: 'queued', message, untilEnd });
    else if (this.parts.admission.concerns(message)) journal.record({ type: 'queued', message, whileIdle: true });
    else journal.record({ type: 'user', message });
    prompts.reconsider();
    this.scheduler.startTurn();
  }

  /** Takes a message out of the queue, unless it has gone already. */
  takeQueued(queuedId: string): UserMessage | undefined {
    const { journal } = this.parts;
    const message = journal.state.queue.get(queuedId) ?? journal.state.later.get(queuedId);
    if (message) journal.record({ type: 'unqueued', queuedId });
    return message;
  }

  /** Never throws: what goes wrong is shown in the transcript. */
  async handle(command: ConversationCommand): Promise<void> {
    await callHandler(this.handlers, command).catch((error: unknown) => this.report(error));
  }

  async inspect(): Promise<Inspected> {
    return (await import('./inspector/inspect')).inspect(this.parts);
  }

  async makeReport(name: ReportName): Promise<ReportRow[]> {
    return (await import('./reports/reports')).REPORT_MAKERS[name](this.parts.reportFacts);
  }

  showTitle(title: string): void {
    this.parts.journal.setStatus({ title });
  }

  report(error: unknown): void {
    this.parts.journal.flash('error', messageOf(error));
  }

  /** A provider that cannot be reached is reported when a message is sent. */
  async refreshModels(): Promise<void> {
    await showModels(this.parts).catch(() => {});
  }

  /** No turn runs, and no work in the background that would start one. */
  whenIdle(): Promise<void> {
    return this.scheduler.whenIdle();
  }

  async close(): Promise<void> {
    clearInterval(this.lockWatch);
    await this.scheduler.close();
    await this.parts.hooks.close();
    await this.mcp.close();
    await this.checkpoints.close();
    await this.review.settled();
    this.parts.journal.log.close();
  }

  /** Does ahead what the next message would wait for. */
  private getReady(): void {
    // Each of these holds the thread for a while at its first use.
    setImmediate(() => this.parts.model.connect?.());
    if (!this.scheduler.isRunning) this.parts.gatherAhead();
  }

  private ensureLog(firstWords: string): void {
    const { journal } = this.parts;
    if (!journal.log.exists) journal.begin(titleFrom(firstWords));
  }

  private async load(asWriter: boolean): Promise<void> {
    const { journal } = this.parts;
    if (asWriter) journal.log.takeOver();
    try {
      await journal.load(!asWriter);
    } catch (error) {
      journal.log.close();
      throw error;
    }
    await this.review.restore();
    await this.checkpoints.showNetDiff().catch((error: unknown) => this.report(error));
  }

  /** Steps back when another window takes over, and steps in when the writer has gone, as after a reload. */
  private async followLock(): Promise<void> {
    const { journal } = this.parts;
    if (!journal.log.exists || journal.log.isWriter) return;
    journal.setStatus({ readOnly: true });
    if (this.scheduler.isRunning) this.scheduler.stop();
    else if (!journal.log.heldElsewhere) await this.load(true);
  }

  private async settleStale({ stage, file, index, action }: CommandOf<'settleStale'>): Promise<void> {
    const dropped = await this.review.dropStale(stage, file, index);
    if (dropped && action !== 'drop') this.send(redoRequest(this.parts.workspace.paths, file.path));
  }
}
