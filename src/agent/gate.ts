import type { CallPrompt } from '../protocol/prompts';
import { counted } from '../protocol/wording';
import type { PreparedCall } from '../tools/tool';
import type { Journal } from './journal';
import { decide, mayReveal, type Decision, type Policy } from './permissions/decide';
import type { Prompts } from './prompts';
import type { Review } from './review/review';

export interface Call {
  id: string;
  name: string;
  prepared: PreparedCall;
}

export type Clearance =
  | { go: false; message: string; brief: string }
  | {
      go: true;
      /** Present when the call's edits are to be staged rather than applied. */
      stage?: { ownClickReason?: string };
      mayReveal: (path: string) => boolean;
    };

export interface GateOptions {
  journal: Journal;
  review: Review;
  prompts: Prompts;
  policy: () => Promise<Policy>;
  /** Whether there is a person to ask. */
  interactive: boolean;
}

/** Holds a call until both its permission and the review of the files that it could see are settled. */
export class Gate {
  private applyingThisTurn = false;

  constructor(private readonly options: GateOptions) {}

  startTurn(): void {
    this.applyingThisTurn = false;
  }

  async clear(call: Call, signal: AbortSignal): Promise<Clearance> {
    try {
      return await this.settle(call, signal);
    } finally {
      this.options.prompts.close(call.id);
    }
  }

  private async settle({ id, name, prepared }: Call, signal: AbortSignal): Promise<Clearance> {
    const { journal, review, prompts, interactive } = this.options;
    const { access, subject, purpose } = prepared;
    const usesDisk = access.command !== undefined;
    let approved = false;
    let overruledRefusals = 0;
    for (;;) {
      const policy = await this.options.policy();
      // A decision of several files must be seen whole, or the call could slip through between two of them.
      await review.settled();
      signal.throwIfAborted();
      const decision = decide(name, access, policy);
      if (decision.verdict === 'deny') return refused(`Denied: ${decision.reason}`, 'denied');
      if (access.edits) return this.clearEdit(prepared, decision);

      const reason = decision.verdict === 'ask' && !approved ? decision.reason : undefined;
      const pending = usesDisk ? review.pendingPaths() : [];
      const refusals = usesDisk ? journal.state.unheardNotes.filter((note) => note.refusal).length : 0;
      const afterRefusal = refusals > overruledRefusals;
      if (!reason && pending.length === 0 && !afterRefusal) return { go: true, mayReveal };
      if (!interactive) return unattended(reason ?? `${counted(pending.length, 'file')} must be reviewed first.`);
      if (journal.state.queue.size > 0) return refused('Not run, because the user has sent a new message.', 'not run');
      if (afterRefusal && pending.length === 0 && !review.keptSomething()) return sentBack();

      const prompt: CallPrompt = { kind: 'call', id, tool: name, subject, purpose, reason, pending, afterRefusal };
      const answer = await prompts.ask(prompt, signal);
      if (answer?.choice === 'deny') return afterRefusal ? sentBack(answer.reason) : declined(answer.reason);
      if (!answer) continue;
      approved = true;
      overruledRefusals = refusals;
      if (answer.choice === 'allowAndKeepApplying') this.applyingThisTurn = true;
      await review.decide({ stage: 'pending', verdict: 'accept', files: answer.files ?? [], all: true });
    }
  }

  /** An edit never waits: it is applied or staged. */
  private clearEdit({ access }: PreparedCall, decision: Decision): Clearance {
    const { review, interactive } = this.options;
    const ownClickReason = decision.verdict !== 'allow' && decision.ownClick ? decision.reason : undefined;
    const allowed = decision.verdict === 'allow' || (this.applyingThisTurn && !ownClickReason);
    if (allowed && !access.edits?.some(({ real }) => review.isPending(real))) return { go: true, mayReveal };
    if (interactive) return { go: true, stage: { ownClickReason }, mayReveal };
    return unattended(decision.verdict === 'allow' ? 'This file has changes that wait for review.' : decision.reason);
  }
}

function refused(message: string, brief: string): Clearance {
  return { go: false, message, brief };
}

function unattended(reason: string): Clearance {
  return refused(
    `Denied: ${reason} Nobody can be asked in this run, so do not retry; report what you could not do.`,
    `denied: ${reason}`,
  );
}

function declined(reason?: string): Clearance {
  const advice = reason ? `Their reason: ${reason}` : 'Do not try it another way; go on without it, or ask them.';
  return refused(`The user declined this call. ${advice}`, 'denied');
}

function sentBack(reason?: string): Clearance {
  const message =
    'Not run, because the user rejected or altered your edits. What they kept, changed and refused follows.';
  return refused(reason ? `${message} They add: ${reason}` : message, 'sent back');
}
