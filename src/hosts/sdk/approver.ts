import type { Conversation } from '../../agent/conversation';
import type { Prompt } from '../../protocol/prompts';
import type { ApprovalRequest, QueryOptions } from './index';

/** Answers a conversation's prompts and reviews its changes by asking the caller, one question at a time. */
export class Approver {
  private readonly reviewed = new Set<string>();

  constructor(
    private readonly conversation: Conversation,
    private readonly approve: NonNullable<QueryOptions['approve']>,
    private readonly signal: AbortSignal,
  ) {}

  /** Answers until the conversation is idle. A prompt stays on show for a moment after its answer. */
  async attend(): Promise<void> {
    const { conversation } = this;
    const answered = new Set<string>();
    let wake = (): void => {};
    let idle = false;
    conversation.subscribe((event) => event.type === 'status' && wake());
    void conversation.whenIdle().then(() => {
      idle = true;
      wake();
    });
    while (!idle) {
      const prompt = conversation.view.status.prompts.find((shown) => !answered.has(JSON.stringify(shown)));
      if (prompt) answered.add(JSON.stringify(prompt));
      await (prompt ? this.answer(prompt) : new Promise<void>((resolve) => (wake = resolve)));
    }
    await this.reviewChanges();
  }

  private async answer(prompt: Prompt): Promise<void> {
    const { conversation } = this;
    const { id } = prompt;
    if (prompt.kind === 'questions') return conversation.handle({ type: 'answerQuestions', id });
    if (prompt.kind === 'plan') {
      const { yes, reason } = await this.ask({ kind: 'plan', text: prompt.text });
      const comments = reason ? [{ text: reason }] : undefined;
      return conversation.handle({ type: 'answerPlan', id, mode: yes ? 'default' : 'plan', comments });
    }
    const { tool, subject, reason: why, pending, afterRefusal } = prompt;
    if (pending.length > 0) {
      await this.reviewChanges();
      // The call is now decided afresh, unless a change could not be settled, which must not hold it up for ever.
      if (!pending.some((path) => conversation.review.isPending(path))) return;
    }
    const mayRun = why !== undefined && pending.length === 0 && !afterRefusal;
    const { yes, reason } = mayRun
      ? await this.ask({ kind: 'call', tool, subject, reason: why })
      : { yes: false, reason: undefined };
    await conversation.handle({ type: 'answer', id, choice: yes ? 'allow' : 'deny', reason });
  }

  private async reviewChanges(): Promise<void> {
    const { conversation, reviewed } = this;
    for (const { path, stage } of [...conversation.view.changes.values()]) {
      const standing = stage === 'pending' ? await conversation.review.standing(stage, path) : undefined;
      if (!standing) continue;
      const { change, current: before, merged: after, revision } = standing;
      if (reviewed.has(revision + change.itemId)) continue;
      reviewed.add(revision + change.itemId);
      const request = { path, movedFrom: change.movedFrom, before, after, warning: change.ownClickReason };
      const { yes, reason } = await this.ask({ kind: 'change', ...request });
      await conversation.handle({
        type: 'decide',
        stage,
        verdict: yes ? 'accept' : 'reject',
        files: [{ path, revision }],
        reason,
      });
    }
  }

  /** Only `true` is a yes. */
  private async ask(request: ApprovalRequest): Promise<{ yes: boolean; reason?: string }> {
    this.signal.throwIfAborted();
    const approval = await this.approve(request);
    this.signal.throwIfAborted();
    return { yes: approval === true, reason: typeof approval === 'object' ? approval?.refuse : undefined };
  }
}
