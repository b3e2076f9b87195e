import type { Hook } from '../../context/hooks/hooks';
import { isObject } from '../../protocol/values';
import type { FinishedCall } from '../../store/extension-facts';
import type { HookAnswer } from '../../tools/hooks/output';
import type { FileWatch } from '../../workspace/file-watch';
import { hashOf } from '../../workspace/hash';
import type { LiveFiles } from '../../workspace/live-files';
import type { Paths } from '../../workspace/paths';
import { quoteDifference } from '../../workspace/quoting';
import { unlessStopped } from '../../workspace/waiting';
import type { Journal } from '../journal';
import { unlessGuarded } from '../review/notes';
import type { Review } from '../review/review';
import type { Checkpoints } from '../rewind/checkpoints';
import type { HookDispatcher } from './dispatcher';

export interface EditHookParts {
  journal: Journal;
  review: Review;
  checkpoints: Checkpoints;
  files: LiveFiles;
  fileWatch: FileWatch;
  paths: Paths;
  mayQuote: (path: string) => boolean;
}

/** PostToolUse hooks, which for an edit run once it is on disk, and may well change the file again. */
export class EditHooks {
  private settling?: Promise<void>;

  constructor(
    private readonly parts: EditHookParts,
    private readonly main: HookDispatcher,
  ) {}

  /** Whether a file's last hunk has been decided, and its hooks have yet to run. */
  get areDue(): boolean {
    return this.due().length > 0;
  }

  owe(files: string[], call: FinishedCall): void {
    for (const path of files) this.parts.journal.record({ type: 'editHooksOwed', path, call });
  }

  /** Runs what is due. Every agent waits for it, so that none works on a file that a formatter is rewriting. */
  async settle(signal: AbortSignal): Promise<void> {
    while (this.settling) {
      const ended = this.settling.catch(() => {});
      await unlessStopped(ended, signal);
    }
    if (this.parts.journal.state.hooks.edits.size === 0) return;
    await (this.settling = this.runDue(signal).finally(() => (this.settling = undefined)));
  }

  async run(
    dispatcher: HookDispatcher,
    hooks: Hook[],
    call: FinishedCall,
    edited: string[],
    signal: AbortSignal,
  ): Promise<HookAnswer> {
    const { checkpoints, fileWatch, files, paths, mayQuote, review } = this.parts;
    const fire = (): Promise<HookAnswer> => dispatcher.fire(hooks, call, signal);
    const read = (): Promise<(string | undefined)[]> =>
      Promise.all(edited.map(async (path) => (await files.read(path).catch(() => undefined))?.text));
    const before = await read();
    const mayWrite = edited.length > 0 && hooks.some(({ handler }) => handler.type === 'command');
    // Like formatting on save, this does not ask for a second review of the file.
    const answer = await (mayWrite
      ? fileWatch.ascribe(() => checkpoints.around('A PostToolUse hook', signal, fire, false), edited)
      : fire());
    const { journal } = dispatcher.scope;
    for (const [index, text] of (await read()).entries()) {
      const [path, earlier] = [edited[index]!, before[index]];
      if (text === undefined || earlier === undefined || text === earlier) continue;
      const told = `A hook then changed ${paths.label(path)}:\n${quoteDifference(earlier, text)}`;
      journal.record({ type: 'note', text: unlessGuarded(told, mayQuote(path)) });
      if (journal.state.seen.get(path) === hashOf(earlier)) journal.record({ type: 'seen', path, hash: hashOf(text) });
    }
    if (mayWrite) await review.refresh(edited);
    if (answer.objection) {
      dispatcher.tell('PostToolUse', answer.objection);
      journal.notify('warning', `A PostToolUse hook told the agent: ${answer.objection}`);
    }
    return answer;
  }

  private due(): string[] {
    const { journal, review } = this.parts;
    return [...journal.state.hooks.edits.keys()].filter((path) => !review.isPending(path));
  }

  private async runDue(signal: AbortSignal): Promise<void> {
    const { journal, paths, review } = this.parts;
    await review.settled();
    for (const path of this.due()) {
      const { calls, written } = journal.state.hooks.edits.get(path)!;
      // Settled first, so that a hook which had to be stopped does not start again.
      journal.record({ type: 'editHooksOwed', path });
      const done = new Set<string>();
      for (const call of written ? calls.toReversed() : []) {
        const facts = { tool: call.tool_name, input: call.tool_input, access: { edits: [paths.resolve(path)] } };
        const hooks = (await this.main.find('PostToolUse', facts)).filter(({ key }) => !done.has(key));
        for (const { key } of hooks) done.add(key);
        if (hooks.length > 0) await this.run(this.main, hooks, withFile(call, path), [path], signal);
      }
    }
  }
}

/** A call such as a rename changes files that its input does not name. */
function withFile(call: FinishedCall, path: string): FinishedCall {
  return isObject(call.tool_input) ? { ...call, tool_input: { file_path: path, ...call.tool_input } } : call;
}
