import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { MODE_LABELS } from '../../protocol/modes';
import type { PlanComment } from '../../protocol/permission-commands';
import type { PlanPrompt } from '../../protocol/prompts';
import type { Planning } from '../../tools/plan';
import type { ToolOutcome } from '../../tools/tool';
import { writeBytes } from '../../workspace/disk';
import type { LiveFiles } from '../../workspace/live-files';
import type { Journal } from '../journal';
import type { Prompts } from '../prompts';
import { offeredModes } from './modes';
import type { Permissions } from './permissions';

export interface PlanOptions {
  journal: Journal;
  prompts: Prompts;
  permissions: Permissions;
  files: LiveFiles;
  folder: string;
  interactive: boolean;
}

type Draft = Omit<PlanPrompt, 'nextModes'>;

const NEXT_MODES: PlanPrompt['nextModes'] = ['auto', 'acceptEdits', 'default'];

/** The way into plan mode and out of it. The model may go in; only the user can let it out. */
export class PlanDesk implements Planning {
  private waiting?: Draft;

  constructor(private readonly options: PlanOptions) {}

  async enter(): Promise<ToolOutcome> {
    const { journal, permissions, interactive } = this.options;
    if (!interactive || journal.state.preferences.mode === 'dontAsk')
      throw new Error('Nobody could approve a plan in this run. Go on without plan mode.');
    await permissions.setMode('plan');
    return { content: 'Plan mode is on.', shown: '' };
  }

  async present(plan: string, signal: AbortSignal): Promise<ToolOutcome> {
    const { journal, prompts, folder, interactive } = this.options;
    if (!this.isPlanning()) throw new Error('Plan mode is not on. Go on with the work.');
    if (!interactive)
      throw new Error('Nobody can approve a plan in this run. Give the whole plan as your reply, and stop.');
    const id = randomUUID();
    // A new file each time, since the user's editor may still hold their version of the last one.
    const file = path.join(folder, `plan-${id.slice(0, 8)}.md`);
    const text = `${plan.toWellFormed().trim()}\n`;
    await writeBytes(file, Buffer.from(text), 0o600);
    const draft: Draft = { kind: 'plan', id, text, path: file, comments: [] };
    this.waiting = draft;
    const lastWords = await this.answerTo(draft, signal).finally(() => {
      this.waiting = undefined;
      prompts.close(id);
      if (signal.aborted && draft.comments.length > 0)
        journal.notify(
          'info',
          ['Your comments on the plan were not sent:', ...draft.comments.map(({ text }) => text)].join('\n'),
        );
    });

    const { mode } = journal.state.preferences;
    const current = draft.text;
    const comments = [...draft.comments, ...lastWords];
    const content = [
      mode === 'plan'
        ? 'The user has not approved the plan. Keep planning, and present it again.'
        : `The user approved the plan, and chose ${MODE_LABELS[mode].name} mode. Carry it out.`,
      current.trim() !== text.trim() && `They edited it. Their version replaces yours:\n\n${current.trim()}`,
      ...comments.map(({ quote, text }) => `Their comment${quote ? ` on ${JSON.stringify(quote)}` : ''}: ${text}`),
    ];
    const brief = mode === 'plan' ? 'keep planning' : 'approved';
    return { content: content.filter(Boolean).join('\n\n'), brief, shown: current };
  }

  annotate(id: string, comments: PlanComment[]): void {
    if (this.waiting?.id !== id) return;
    this.waiting.comments = comments;
    this.options.prompts.reconsider();
  }

  private isPlanning(): boolean {
    return this.options.journal.state.preferences.mode === 'plan';
  }

  /** Gives the comments that came with the answer. A new message, or a mode picked by hand, answers too. */
  private async answerTo(draft: Draft, signal: AbortSignal): Promise<PlanComment[]> {
    const { journal, prompts, permissions } = this.options;
    for (;;) {
      const { version } = prompts;
      const offered = offeredModes(await permissions.settings());
      await this.reread(draft);
      signal.throwIfAborted();
      if (version !== prompts.version) continue;
      if (!this.isPlanning() || journal.state.queue.size > 0) return [];
      const nextModes = NEXT_MODES.filter((mode) => offered.includes(mode));
      const answer = await prompts.ask({ ...draft, nextModes }, signal);
      if (!answer || !offered.includes(answer.mode)) continue;
      await this.reread(draft);
      await permissions.setMode(answer.mode);
      return answer.comments ?? [];
    }
  }

  /** Unsaved edits count. */
  private async reread(draft: Draft): Promise<void> {
    draft.text = (await this.options.files.read(draft.path))?.text.replaceAll('\r\n', '\n') ?? draft.text;
  }
}
