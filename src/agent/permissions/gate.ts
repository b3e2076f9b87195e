import type { CallPrompt } from '../../protocol/prompts';
import { isObject } from '../../protocol/values';
import { counted, messageOf } from '../../protocol/wording';
import type { SkillUse } from '../../store/extension-facts';
import { isReadOnly } from '../../tools/shell/facts';
import type { Access, PreparedCall } from '../../tools/tool';
import { hashOf } from '../../workspace/hash';
import { isInside, worktreeFolder } from '../../workspace/paths';
import type { Prompts } from '../prompts';
import type { Review } from '../review/review';
import { rulesOf } from '../skills/state';
import { judge, type AutoParts } from './auto';
import { declined, denied, refused, sentBack, type Clearance } from './clearance';
import { decide, mayReveal, ownClickReasonOf, type Decision, type Staging } from './decide';
import type { Permissions } from './permissions';
import { EMPTY_SURVEY, type Policy, type Request } from './policy';
import { survey, type SurveyTools } from './survey';

export interface Call {
  id: string;
  name: string;
  input: unknown;
  prepared: Omit<PreparedCall, 'run'>;
  /** Files that are accepted while a command waits may change what its globs find. */
  prepareAgain?: () => Promise<void>;
  hook?: Request['hook'];
  /** Hooks that may answer in the user's place. They give a refusal, or change the call. */
  beforeAsking?: (rules: string[]) => Promise<Clearance | undefined>;
  /** The call is part of this skill's text: it has the skill's rules, and never asks. */
  skill?: SkillUse;
}

export interface GateOptions extends AutoParts, SurveyTools {
  review: Review;
  prompts: Prompts;
  permissions: Permissions;
  /** While this holds, a person is asked in place of the classifier, which would be sent the waiting messages. */
  holdsUnscreened: () => boolean;
  /** Whether there is a person to ask. */
  interactive: boolean;
}

/** What has been settled for one call so far. */
interface Progress {
  /** By the user. */
  approved: boolean;
  /** By auto mode's classifier, which holds only in that mode. */
  passed: boolean;
  /** It has waited for the review, so a refusal there concerns it. */
  waited: boolean;
  overruledRefusals: number;
  hooksAsked?: boolean;
}

const UNATTENDED = 'Nobody can be asked in this run, so do not retry; report what you could not do.';
const NOT_ASKED = "A skill's own calls never ask: they need an allow rule, or allowed-tools that you have trusted.";
const BLOCKED = 'Do not reach the same end another way. Take a safer approach, or ask the user.';

/** Holds a call until both its permission and the review of the files that it could see are settled. */
export class Gate {
  private applyingThisTurn = false;

  constructor(private readonly options: GateOptions) {}

  startTurn(): void {
    this.applyingThisTurn = false;
    this.options.permissions.startTurn();
  }

  /** The same decision and the same prompts, for a subagent's calls. */
  forAgent(agent: GateOptions['agent']): Gate {
    return new Gate({ ...this.options, agent });
  }

  async clear(given: Call, signal: AbortSignal): Promise<Clearance> {
    const { journal, prompts, agent } = this.options;
    // An id is unique only among one agent's calls.
    const call = agent ? { ...given, id: `${agent.journal.id}-${given.id}` } : given;
    const { approvedRetries } = journal.state.permissions;
    const approved = approvedRetries.size > 0 && approvedRetries.has(keyOf(call));
    if (approved) journal.record({ type: 'retryUsed', callKey: keyOf(call) });
    const progress = { approved, passed: false, waited: false, overruledRefusals: 0 };
    try {
      for (;;) {
        const clearance = await this.advance({ ...given, id: call.id }, progress, signal);
        if (clearance) return clearance;
        if (progress.waited && given.prepared.access.command) await given.prepareAgain?.();
      }
    } finally {
      prompts.close(call.id);
    }
  }

  /** Whether the rules and the mode alone let it pass. Nobody is asked, and nothing is logged. */
  async allows(call: Pick<Request, 'tool' | 'input' | 'access'>, signal: AbortSignal): Promise<boolean> {
    const request = { ...call, approved: false, survey: EMPTY_SURVEY };
    return (await this.decide(request, await this.policy(), signal)).verdict === 'allow';
  }

  /** Decides from the facts of this moment. Gives nothing after a wait, since any of them may have changed. */
  private async advance(call: Call, progress: Progress, signal: AbortSignal): Promise<Clearance | undefined> {
    const { journal, review, prompts, permissions, interactive, agent } = this.options;
    const { state: own } = agent?.journal ?? journal;
    const { access } = call.prepared;
    const version = prompts.version;
    const policy = await this.policy(call.skill);
    const { name: tool, input, hook } = call;
    const request = { tool, input, access, hook, approved: progress.approved, survey: EMPTY_SURVEY };
    const decision = await this.decide(request, policy, signal);
    // A decision of several files must be seen whole, or the call could slip through between two of them.
    await review.settled();
    signal.throwIfAborted();
    const denial = prompts.earlyDenial(call.id);
    if (denial) return declined(denial.reason);
    if (version !== prompts.version) return undefined;
    if (decision.verdict === 'deny') return this.deny(call, decision.reason, decision.retriable);

    const open =
      decision.verdict === 'allow' || (decision.verdict === 'classify' && progress.passed) ? undefined : decision;
    if (open?.verdict === 'classify' && !journal.state.permissions.autoPaused && !this.options.holdsUnscreened()) {
      prompts.close(call.id);
      const { verdict, reason } = await judge(this.options, request, policy, await permissions.settings(), signal);
      // What the user said meanwhile may be "don't".
      if (version !== prompts.version) return undefined;
      progress.passed = verdict === 'allow';
      return progress.passed ? undefined : this.deny(call, `Auto mode blocked this. ${reason}`, true, BLOCKED);
    }

    if (call.beforeAsking && (open ?? decision.staging) && !progress.approved && !progress.hooksAsked) {
      Object.assign(progress, { hooksAsked: true, passed: false });
      return call.beforeAsking(open?.rules ?? []);
    }

    const pending = this.pendingFor(access);
    progress.waited ||= pending.length > 0 || seesWholeDisk(access);
    const refusals = progress.waited ? own.unheardNotes.filter((note) => note.refusal).length : 0;
    const afterRefusal = refusals > progress.overruledRefusals;
    if (!open && pending.length === 0 && !afterRefusal)
      return this.pass(call, request, decision.staging, policy, progress);
    if (!interactive || policy.mode === 'dontAsk' || call.skill) {
      if (!open && pending.length === 0) return sentBack();
      const reason = open?.reason ?? `${counted(pending.length, 'file')} must be reviewed first.`;
      return this.deny(call, reason, open !== undefined && !call.skill, call.skill ? NOT_ASKED : UNATTENDED);
    }
    if (own.queue.size > 0) return refused('Not run, because the user has sent a new message.', 'not run');
    if (afterRefusal && pending.length === 0 && !review.keptSomething()) return sentBack();

    const { subject, purpose } = call.prepared;
    const paused = open?.verdict === 'classify';
    const prompt: CallPrompt = {
      kind: 'call',
      id: call.id,
      tool: call.name,
      agent: agent?.name,
      subject,
      purpose,
      reason: paused ? `Auto mode is paused. ${open.reason}` : open?.reason,
      remember: permissions.offer(open?.rules ?? []),
      pending,
      afterRefusal,
    };
    return this.ask(prompt, progress, refusals, signal);
  }

  private async ask(
    prompt: CallPrompt,
    progress: Progress,
    refusals: number,
    signal: AbortSignal,
  ): Promise<Clearance | undefined> {
    const { journal, review, prompts, permissions } = this.options;
    const answer = await prompts.ask(prompt, signal);
    if (!answer) return undefined;
    if (answer.choice === 'deny') return prompt.afterRefusal ? sentBack(answer.reason) : declined(answer.reason);
    try {
      if (answer.remember) await permissions.remember(answer.remember);
    } catch (error) {
      return void journal.flash('error', messageOf(error));
    }
    progress.approved = true;
    progress.overruledRefusals = refusals;
    if (journal.state.permissions.autoPaused) journal.record({ type: 'autoResumed' });
    if (answer.choice === 'allowAndKeepApplying') this.applyingThisTurn = true;
    await review.decide({ stage: 'pending', verdict: 'accept', files: answer.files ?? [], all: true });
    return undefined;
  }

  private async policy(skill?: SkillUse): Promise<Policy> {
    const { journal, permissions, agent } = this.options;
    const policy = await permissions.policy(skill && rulesOf(skill));
    const { worktree } = agent ?? journal.state;
    return worktree ? { ...policy, worktree: worktreeFolder(policy.paths.folder, worktree) } : policy;
  }

  /** The disk is looked at only for a command that is not denied anyway. */
  private async decide(request: Request, policy: Policy, signal: AbortSignal): Promise<Decision> {
    const { command } = request.access;
    const atFirstSight = decide(request, policy);
    if (!command || atFirstSight.verdict === 'deny') return atFirstSight;
    return decide({ ...request, survey: await survey(command, policy, this.options, signal) }, policy);
  }

  /** An edit never waits for the review: it is applied or staged. */
  private async pass(
    call: Call,
    request: Request,
    staging: Staging | undefined,
    policy: Policy,
    { approved }: Progress,
  ): Promise<Clearance> {
    const { review, interactive } = this.options;
    const go = { go: true, mayReveal: (file: string) => mayReveal(file, policy) } as const;
    const ownClickReason = staging?.ownClick
      ? (path: string): string | undefined => ownClickReasonOf(path, request, policy, staging.reason)
      : undefined;
    const allowed = !staging || (this.applyingThisTurn && !ownClickReason);
    if (allowed && !call.prepared.access.edits?.some(({ real }) => review.isPending(real))) return go;
    if (interactive && (approved || policy.mode !== 'dontAsk')) return { ...go, stage: { ownClickReason } };
    return this.deny(call, staging?.reason ?? 'This file has changes that wait for review.', true, UNATTENDED);
  }

  /** The pending files that a call could see or change on disk. */
  private pendingFor(access: Access): string[] {
    const changes = [...this.options.journal.state.changes.pending.values()];
    if (seesWholeDisk(access)) return changes.map((change) => change.path);
    const places = access.command?.parts.flatMap((part) => [...part.reads, ...part.readsTrees, ...part.lists]) ?? [];
    const isSeen = (file?: string): boolean => file !== undefined && places.some(({ real }) => isInside(real, file));
    return changes.filter(({ path, movedFrom }) => isSeen(path) || isSeen(movedFrom)).map((change) => change.path);
  }

  private async deny(call: Call, reason: string, retriable: boolean, advice?: string): Promise<Clearance> {
    const { journal, permissions } = this.options;
    const denial = { id: call.id, tool: call.name, subject: call.prepared.subject, reason, retriable };
    journal.record({ type: 'denied', denial, callKey: keyOf(call) });
    await permissions.policy();
    return denied(reason, advice);
  }
}

function seesWholeDisk({ command, opaque }: Access): boolean {
  return Boolean(opaque || (command && !isReadOnly(command)));
}

/** A command that is made again may well be described in other words. */
function keyOf({ name, input, prepared }: Call): string {
  const fields = isObject(input) ? Object.entries(input).sort() : input;
  return hashOf(JSON.stringify([name, prepared.access.command?.text ?? fields]));
}
