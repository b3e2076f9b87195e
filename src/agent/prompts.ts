import type { CommandOf } from '../protocol/commands';
import type { Prompt } from '../protocol/prompts';
import type { Journal } from './journal';

export type Answer = CommandOf<'answer'>;

/** The questions that wait for the user. */
export class Prompts {
  private readonly waiting = new Map<string, { prompt: Prompt; settle?: (answer: Answer | undefined) => void }>();

  constructor(private readonly journal: Journal) {}

  /**
   * Shows the prompt, or updates the one with its id. Resolves with `undefined` when the facts behind it may have
   * changed, or on abort. It stays on screen until `close`, so that asking again does not flicker.
   */
  ask(prompt: Prompt, signal: AbortSignal): Promise<Answer | undefined> {
    return new Promise((resolve) => {
      if (signal.aborted) return resolve(undefined);
      const onAbort = (): void => settle(undefined);
      const settle = (answer: Answer | undefined): void => {
        signal.removeEventListener('abort', onAbort);
        resolve(answer);
      };
      signal.addEventListener('abort', onAbort);
      this.waiting.set(prompt.id, { prompt, settle });
      this.publish();
    });
  }

  answer(answer: Answer): void {
    this.waiting.get(answer.id)?.settle?.(answer);
  }

  /** Has every waiting call decided afresh: after a review decision, a new mode or a new message. */
  reconsider(): void {
    for (const { settle } of this.waiting.values()) settle?.(undefined);
  }

  close(id: string): void {
    if (this.waiting.delete(id)) this.publish();
  }

  private publish(): void {
    this.journal.setStatus({ prompts: [...this.waiting.values()].map(({ prompt }) => prompt) });
  }
}
