import type { Extensions } from '../../context/extensions';
import { messageOf, titleFrom } from '../../protocol/wording';
import { updateAbout } from '../../store/about';
import type { UserMessage } from '../../store/entries';
import type { Hooks } from '../hooks/hooks';
import type { Journal } from '../journal';
import type { Skills } from '../skills/skills';

export interface AdmissionParts {
  journal: Journal;
  extensions: Extensions;
  hooks: Hooks;
  skills: Skills;
}

const UNSENT_TITLE = 'Message not sent';

/** Holds a message in the queue while a hook may discard it or its skill may fail, so that the history never has it. */
export class Admission {
  /** A window that closes leaves its message in the queue. */
  closing = false;
  private readonly admitted = new WeakSet<UserMessage>();
  private readonly passedHooks = new WeakSet<UserMessage>();

  constructor(private readonly parts: AdmissionParts) {}

  concerns({ text }: UserMessage): boolean {
    const { extensions, skills } = this.parts;
    return skills.typedIn(text) !== undefined || extensions.mayHaveHooks('UserPromptSubmit');
  }

  /** Whether a message waits that a hook may yet discard, and that must therefore go to no model. */
  holdsUnscreened(): boolean {
    const { journal, extensions } = this.parts;
    const waiting = [...journal.state.queue.values(), ...journal.state.later.values()];
    return waiting.some((message) => !this.passedHooks.has(message)) && extensions.mayHaveHooks('UserPromptSubmit');
  }

  /** Moves the queue into the history. */
  async letIn(signal: AbortSignal): Promise<void> {
    const { journal, skills } = this.parts;
    await this.screen(signal);
    for (const [queuedId, message] of journal.state.queue) journal.record({ type: 'user', message, queuedId });
    await skills.runForks(signal);
  }

  /** Goes through the queue, and those that join it meanwhile. */
  async screen(signal: AbortSignal, waiting = this.parts.journal.state.queue): Promise<void> {
    const { journal, hooks, skills } = this.parts;
    for (const [queuedId, message] of waiting) {
      if (this.admitted.has(message)) continue;
      signal.throwIfAborted();
      try {
        const objection = await hooks.objectionTo(message.text, signal);
        if (objection) throw new Error(`A hook objects: ${objection}`);
        this.passedHooks.add(message);
        await skills.expandTyped(queuedId, message, signal);
        this.admitted.add(message);
        if (journal.view.status.title === UNSENT_TITLE) this.retitle(titleFrom(message.text));
      } catch (error) {
        // After Stop too: left in the queue, it would start the same hook again.
        if (!this.closing && (journal.state.queue.has(queuedId) || journal.state.later.has(queuedId))) {
          journal.record({ type: 'unqueued', queuedId });
          journal.emit({ type: 'returned', message });
          await this.erase(message);
        }
        signal.throwIfAborted();
        journal.notify('warning', `Your message was not sent. ${messageOf(error)}`);
      }
    }
  }

  /** The hook may have found a secret in it. */
  private async erase({ text }: UserMessage): Promise<void> {
    const { eraseUnsent } = await import('../../store/erasure');
    const { log, state, view } = this.parts.journal;
    const { title, queue } = view.status;
    eraseUnsent(
      log.file,
      text,
      queue.map(({ id }) => id),
    );
    if (title === titleFrom(text)) this.retitle(state.userWords[0] ? titleFrom(state.userWords[0]) : UNSENT_TITLE);
  }

  private retitle(title: string): void {
    const { journal } = this.parts;
    updateAbout(journal.log.file, { title });
    journal.setStatus({ title });
  }
}
