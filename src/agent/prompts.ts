import type { CommandOf } from '../protocol/commands';
import type { Prompt } from '../protocol/prompts';
import type { Journal } from './journal';

/** The command that settles each kind of prompt. */
const ANSWERED_BY = { call: 'answer', plan: 'answerPlan', questions: 'answerQuestions' } as const satisfies Record<
  Prompt['kind'],
  string
>;

export type Answer<Kind extends Prompt['kind'] = Prompt['kind']> = CommandOf<(typeof ANSWERED_BY)[Kind]>;

interface Waiting {
  prompt: Prompt;
  /** Absent once it has been called. */
  settle?: (answer: Answer | undefined) => void;
  /** It is being decided afresh, and is still on screen. */
  reconsidered?: boolean;
  /** What the user answered during that time. */
  early?: Answer;
}

/** An answer names the files that it accepts, so it holds whichever are pending by now. */
function questionIn(prompt: Prompt): string {
  return JSON.stringify({ ...prompt, pending: undefined });
}

/** The questions that wait for the user. */
export class Prompts {
  /** Goes up at each `reconsider`, so that a call which was not waiting at that moment learns of it too. */
  version = 0;
  private readonly waiting = new Map<string, Waiting>();

  constructor(private readonly journal: Journal) {}

  /**
   * Shows the prompt, or updates the one with its id. Resolves with `undefined` when the facts behind it may have
   * changed, or on abort. It stays on screen until `close`, so that asking again does not flicker.
   */
  ask<Asked extends Prompt>(prompt: Asked, signal: AbortSignal): Promise<Answer<Asked['kind']> | undefined> {
    return new Promise((resolve) => {
      if (signal.aborted) return resolve(undefined);
      const before = this.waiting.get(prompt.id);
      const onAbort = (): void => settle(undefined);
      const settle = (answer: Answer | undefined): void => {
        signal.removeEventListener('abort', onAbort);
        this.waiting.set(prompt.id, { prompt, reconsidered: !answer });
        resolve(answer as Answer<Asked['kind']> | undefined);
      };
      if (before?.early && questionIn(before.prompt) === questionIn(prompt)) return settle(before.early);
      signal.addEventListener('abort', onAbort);
      this.waiting.set(prompt.id, { prompt, settle });
      this.publish();
    });
  }

  answer(answer: Answer): void {
    const asked = this.waiting.get(answer.id);
    if (!asked || ANSWERED_BY[asked.prompt.kind] !== answer.type) return;
    if (asked.reconsidered) asked.early ??= answer;
    else asked.settle?.(answer);
  }

  /** A Deny that came while the call was being decided afresh. It holds even if the call would no longer ask. */
  earlyDenial(id: string): Answer<'call'> | undefined {
    const early = this.waiting.get(id)?.early;
    return early?.type === 'answer' && early.choice === 'deny' ? early : undefined;
  }

  /** Has every waiting call decided afresh: after a review decision, a new mode or a new message. */
  reconsider(): void {
    this.version++;
    for (const { settle } of this.waiting.values()) settle?.(undefined);
  }

  close(id: string): void {
    if (this.waiting.delete(id)) this.publish();
  }

  private publish(): void {
    this.journal.setStatus({ prompts: [...this.waiting.values()].map(({ prompt }) => prompt) });
  }
}
