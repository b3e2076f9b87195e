import { join } from 'node:path';
import type { RewindScope } from '../../protocol/rewind';
import type { UserMessage } from '../../store/entries';
import { isReadOnly } from '../../tools/shell/facts';
import { worksOnDisk, type PreparedCall, type RunContext, type ToolOutcome } from '../../tools/tool';
import type { UndoPlan } from '../../tools/undo';
import type { CommandWatch } from '../../workspace/checkpoints/command-watch';
import { emptyFolderAbove } from '../../workspace/disk';
import type { Editor } from '../../workspace/editor';
import { isInside } from '../../workspace/paths';
import { showNetDiff } from './net-diff';
import type { RewindParts } from './parts';

export interface CheckpointOptions extends RewindParts {
  host: { editor: Editor; interactive: boolean; trusted: () => boolean };
}

/** The first scan starts git several times, which the first request should not wait for. */
const WARM_UP_AFTER_MS = 100;

/** A conversation's way back: what its commands changed, the net diff of a turn, and rewinding. */
export class Checkpoints {
  private warmingUp?: NodeJS.Timeout;
  private watch?: Promise<CommandWatch>;
  private rewinding?: Promise<unknown>;

  constructor(private readonly options: CheckpointOptions) {}

  /** Runs a call and, if it may write in the project, records what it changed, however it ends. */
  async run(call: PreparedCall, context: RunContext): Promise<ToolOutcome> {
    const { command, opaque } = call.access;
    if (!worksOnDisk(call.access) || (!opaque && command && isReadOnly(command))) return call.run(context);
    const targets = command?.parts.flatMap((part) => [...part.writes, ...part.redirects]) ?? [];
    // A scan knows no empty folders, so only those that the command's words lead into are noted.
    const emptyFolders = targets.flatMap(({ real }) => emptyFolderAbove(join(real, 'any')) ?? []);
    const name = call.label ?? command?.text ?? call.subject;
    return this.around(name, context.signal, () => call.run(context), true, emptyFolders);
  }

  /** Records what `run` changes in the workspace. `command` names it to the user. `unreviewed` puts it in the net diff. */
  async around<Result>(
    command: string,
    signal: AbortSignal,
    run: () => Promise<Result>,
    unreviewed = true,
    emptyFolders: string[] = [],
  ): Promise<Result> {
    const finish = await (await this.commandWatch()).begin(signal);
    try {
      signal.throwIfAborted();
      return await run();
    } finally {
      const found = await finish();
      for (const touch of found.touches)
        touch.emptyFolder = emptyFolders.find((folder) => isInside(folder, touch.path));
      this.options.journal.record({ type: 'touched', unreviewed, command, ...found });
    }
  }

  async canRecord(root: string, signal: AbortSignal): Promise<boolean> {
    return (await this.commandWatch()).canRecord(root, signal);
  }

  /** The last turn's net diff counts as kept, but for changes on trial. */
  async startTurn(): Promise<void> {
    const { journal, review, sets, host } = this.options;
    journal.setStatus({ rewindPreview: null });
    if (host.interactive && host.trusted()) {
      this.warmingUp ??= setTimeout(() => void this.commandWatch().then((watch) => watch.warmUp()), WARM_UP_AFTER_MS);
    }
    if (sets.applied.all().length === 0) return;
    await review.exclusively(() => {
      sets.applied.restore(journal.state.changes.applied);
      for (const { path, onTrial } of sets.applied.all()) if (!onTrial) sets.applied.drop(path);
    });
  }

  /** For the end of a turn, and for a conversation that has just been loaded. */
  async showNetDiff(): Promise<void> {
    const { journal, review, host } = this.options;
    if (!host.interactive) return;
    const notice = await review.exclusively(() => showNetDiff(this.options));
    if (notice) journal.flash('info', notice);
  }

  /** Shows what a rewind to this message would do or, without one, takes that away. */
  async preview(messageId?: string): Promise<void> {
    const { journal } = this.options;
    if (!messageId) return journal.setStatus({ rewindPreview: null });
    const rewindPreview = await this.whileIdle(({ previewRewind }) => previewRewind(this.options, messageId));
    journal.setStatus({ rewindPreview });
  }

  /** Goes back to just before a message, and gives that message, to be edited or sent again. */
  rewind(messageId: string, scope: RewindScope): Promise<UserMessage> {
    return this.whileIdle(({ rewind }) => rewind(this.options, messageId, scope));
  }

  undoRewind(): Promise<void> {
    return this.whileIdle(({ undoRewind }) => undoRewind(this.options));
  }

  async planUndo(turns: number): Promise<UndoPlan> {
    return (await import('./undo')).planUndo(this.options, turns);
  }

  get isRewinding(): boolean {
    return this.rewinding !== undefined;
  }

  /** Nothing may be added to a branch that is about to be left. */
  assertNotRewinding(): void {
    if (this.rewinding) throw new Error('A rewind is under way. Try again when it has finished.');
  }

  async close(): Promise<void> {
    clearTimeout(this.warmingUp);
    await this.rewinding?.catch(() => {});
    await (await this.watch)?.close();
  }

  /** Loaded late, since an unattended run without a writing command never needs it. */
  private commandWatch(): Promise<CommandWatch> {
    const { files, paths, host } = this.options;
    return (this.watch ??= import('../../workspace/checkpoints/command-watch').then(
      ({ CommandWatch }) => new CommandWatch(files.contents, paths, host.editor),
    ));
  }

  private async whileIdle<Result>(work: (module: typeof import('./rewind')) => Promise<Result>): Promise<Result> {
    const { journal } = this.options;
    if (journal.view.status.working) throw new Error('Stop the turn before you rewind.');
    if (journal.view.status.runningAgents.length > 0) throw new Error('Stop the background agents before you rewind.');
    this.assertNotRewinding();
    journal.assertWriter();
    journal.setStatus({ rewindPreview: null });
    const working = import('./rewind').then(work);
    this.rewinding = working;
    return working.finally(() => (this.rewinding = undefined));
  }
}
