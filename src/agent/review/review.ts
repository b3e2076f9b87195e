import { changeKey, type FileDiff, type Stage } from '../../protocol/changes';
import type { CommandOf, ShownFile } from '../../protocol/commands';
import { counted, messageOf } from '../../protocol/wording';
import type { ChangeFacts } from '../../store/entries';
import { ChangeSet, type FileEdit, type Standing } from '../../workspace/change-set';
import { pairWith } from '../../workspace/comparison';
import { describeChange, describeEdit } from '../../workspace/diff-view';
import type { LineHunk } from '../../workspace/lines';
import type { LiveFiles } from '../../workspace/live-files';
import type { Paths } from '../../workspace/paths';
import type { Journal } from '../journal';
import { quoteDifference, quoteHunks } from './notes';

export interface ReviewOptions {
  journal: Journal;
  /** An applied change is held as the change that would undo it, so one mechanism serves both stages. */
  sets: Record<Stage, ChangeSet>;
  files: LiveFiles;
  paths: Paths;
  branchOf: (path: string) => string | undefined;
  onDecided: () => void;
}

export interface Submission {
  itemId?: string;
  /** Absent when the edits apply at once. */
  stage?: Pick<ChangeFacts, 'ownClickReason'>;
}

const STAGES: Stage[] = ['pending', 'applied'];

/** Takes edits from tools and decisions from the user, and keeps the log, the panel and the model informed. */
export class Review {
  private queue: Promise<unknown> = Promise.resolve();
  private readonly published = new Map<string, Standing>();
  private lastAcceptNoteId?: string;

  constructor(private readonly options: ReviewOptions) {}

  pendingPaths(): string[] {
    return this.options.sets.pending.all().map((change) => change.path);
  }

  isPending(path: string): boolean {
    return this.options.sets.pending.affecting(path) !== undefined;
  }

  /** Whether the user has accepted anything since the model's last request. */
  keptSomething(): boolean {
    return this.options.journal.state.unheardNotes.some((note) => note.id === this.lastAcceptNoteId);
  }

  async settled(): Promise<void> {
    await this.queue;
  }

  /** The file as it is now, and as it would be after Accept or, for an applied change, after Undo. */
  standing(stage: Stage, path: string): Promise<Standing | undefined> {
    return this.options.sets[stage].standing(path);
  }

  /** Starts over from the journal's state. */
  restore(): Promise<void> {
    return this.exclusively(() => {
      this.published.clear();
      for (const stage of STAGES) this.options.sets[stage].restore(this.options.journal.state.changes[stage]);
    });
  }

  /** Shows how the changes stand against the files of this moment. It never writes a file. */
  refresh(paths?: string[]): Promise<void> {
    return this.exclusively(() => {}, paths);
  }

  /** Stages or applies a tool's edits, and says which. */
  submit(edits: FileEdit[], { itemId, stage }: Submission): Promise<{ report: string; diffs: FileDiff[] }> {
    const { sets, files, paths, branchOf } = this.options;
    const touched = edits.flatMap((edit) => [edit.path, edit.movedFrom ?? edit.path]);
    return this.exclusively(async () => {
      // Applying goes through a change set too, so that the preview and the write cannot differ.
      const set = stage ? sets.pending : new ChangeSet(files, () => {});
      const diffs: FileDiff[] = [];
      for (const edit of edits) {
        await set.propose(edit, stage && { ...stage, itemId, branch: branchOf(edit.path) });
        diffs.push(describeEdit(edit, paths, set.affecting(edit.path)?.format.binary));
      }
      const names = diffs.map((diff) => diff.label).join(', ');
      if (stage) return { report: `Staged for review, not yet on disk: ${names}`, diffs };
      const reports = [`Applied: ${names}`];
      for (const { path } of set.all()) reports.push(await this.write(set, (await set.standing(path))!));
      return { report: reports.filter(Boolean).join('\n'), diffs };
    }, touched);
  }

  decide({ stage, verdict, files, hunk: index, all, reason }: Omit<CommandOf<'decide'>, 'type'>): Promise<void> {
    const set = this.options.sets[stage];
    const writes = (stage === 'pending') === (verdict === 'accept');
    return this.deciding(async () => {
      const decided: string[] = [];
      const afterSave: string[] = [];
      await this.eachShown(stage, files, async (standing) => {
        if (all && stage === 'pending' && writes && standing.change.ownClickReason) return;
        const hunk = index === undefined ? undefined : standing.hunks[index];
        if (index !== undefined && !hunk) throw new Error('That hunk is no longer there.');
        if (writes) afterSave.push(await this.write(set, standing, hunk && [hunk]));
        else set.reject(standing, hunk);
        decided.push(this.nameOf(standing, stage, hunk, writes));
      });
      if (decided.length === 0 || (stage === 'applied' && verdict === 'accept')) return;
      const what = {
        accept: 'accepted (now on disk)',
        reject: stage === 'pending' ? 'rejected (not applied)' : 'undid',
      }[verdict];
      const text = [`The user ${what}: ${decided.join(', ')}`, reason && `Their reason: ${reason}`, ...afterSave];
      const id = this.note(text.filter(Boolean).join('\n'), verdict === 'reject');
      if (verdict === 'accept') this.lastAcceptNoteId = id;
    });
  }

  /** The user's own version of the proposed side. */
  alter(file: ShownFile, text: string): Promise<void> {
    const { sets, files, paths } = this.options;
    return this.deciding(async () => {
      const standing = await sets.pending.standing(file.path);
      if (standing?.revision !== file.revision) throw new Error('The proposal has changed since you began to edit it.');
      if (standing.merged === text) return;
      await files.check(file.path, { text, format: standing.change.format });
      sets.pending.put({ ...standing.change, ...pairWith(standing, text) });
      const difference = quoteDifference(standing.merged, text);
      this.lastAcceptNoteId = this.note(
        `The user altered your staged version of ${paths.label(file.path)}:\n${difference}`,
        true,
      );
    });
  }

  /** Drops a colliding hunk, and gives its text for the model to redo. */
  async dropStale(stage: Stage, file: ShownFile, index: number): Promise<string | undefined> {
    let quoted: string | undefined;
    await this.deciding(() =>
      this.eachShown(stage, [file], (standing) => {
        const collision = standing.collisions[index];
        if (!collision) return;
        this.options.sets[stage].reject(standing, collision);
        if (stage === 'applied') return;
        quoted = quoteHunks([{ ...collision, removed: collision.base }]);
        const label = this.options.paths.label(file.path);
        this.note(`This staged hunk of ${label} collided with the user's own change and was dropped:\n${quoted}`, true);
      }),
    );
    return quoted;
  }

  /** Applies pending changes but keeps them under review, so that Reject restores the files. */
  tryOut(shown: ShownFile[]): Promise<void> {
    const { sets, files, paths } = this.options;
    return this.deciding(async () => {
      const tried: string[] = [];
      await this.eachShown('pending', shown, async (standing) => {
        const { path, movedFrom, ownClickReason, itemId } = standing.change;
        if (ownClickReason) return;
        const touched = movedFrom ? [movedFrom, path] : [path];
        const before = await Promise.all(touched.map((file) => files.read(file)));
        await this.write(sets.pending, standing);
        for (const [position, file] of touched.entries()) {
          const earlier = sets.applied.affecting(file);
          const format = before[position]?.format ?? standing.change.format;
          const proposed = earlier?.onTrial ? earlier.proposed : (before[position]?.text ?? null);
          sets.applied.put({
            path: file,
            base: (await files.read(file))?.text ?? null,
            proposed,
            format,
            itemId,
            onTrial: true,
          });
        }
        tried.push(paths.label(path));
      });
      if (tried.length > 0)
        this.lastAcceptNoteId = this.note(`The user is trying out (on disk, may yet be undone): ${tried.join(', ')}`);
    });
  }

  /** Writes, and tells what saving in the editor (a formatter, say) changed besides. */
  private async write(set: ChangeSet, standing: Standing, hunks?: LineHunk[]): Promise<string> {
    const written = await set.accept(standing, hunks);
    const saved = written && (await this.options.files.read(written.path))?.text;
    if (!written || saved === undefined || saved === written.text) return '';
    return `Saving ${this.options.paths.label(written.path)} also changed this:\n${quoteDifference(written.text, saved)}`;
  }

  private nameOf(
    { change, collisions, merged }: Standing,
    stage: Stage,
    hunk: LineHunk | undefined,
    wrote: boolean,
  ): string {
    const { paths } = this.options;
    const label = paths.label(change.path);
    if (hunk) {
      const forwards = stage === 'pending' ? hunk : { ...hunk, removed: hunk.added, added: hunk.removed };
      return `this hunk of ${label}\n${quoteHunks([forwards])}`;
    }
    if (wrote && collisions.length > 0)
      return `${label} (but for ${counted(collisions.length, 'hunk')} that collided with their own change)`;
    if (change.movedFrom) return `the move of ${paths.label(change.movedFrom)} to ${label}`;
    return merged === null && stage === 'pending' ? `the deletion of ${label}` : label;
  }

  private note(text: string, refusal?: boolean): string {
    return this.options.journal.record({ type: 'note', text, refusal }).id;
  }

  /** Acts on each file whose revision is still the one on screen. One file's failure does not hold up the rest. */
  private async eachShown(
    stage: Stage,
    files: ShownFile[],
    act: (standing: Standing) => Promise<void> | void,
  ): Promise<void> {
    const { journal, sets, paths } = this.options;
    for (const { path, revision } of files) {
      try {
        const standing = await sets[stage].standing(path);
        if (!standing) continue;
        if (standing.revision !== revision) throw new Error('It changed as you were deciding. Look at it again.');
        await act(standing);
      } catch (error) {
        journal.flash('error', `${paths.label(path)} was left as it is. ${messageOf(error)}`);
      }
    }
  }

  private async deciding(work: () => Promise<void>): Promise<void> {
    // Found out first, since a file must not be written by a window that cannot log it.
    this.options.journal.assertWriter();
    await this.exclusively(work).finally(this.options.onDecided);
  }

  /** One thing at a time: the agent goes on editing while the user decides. */
  private exclusively<Result>(work: () => Promise<Result> | Result, touched?: string[]): Promise<Result> {
    const result = this.queue.then(work).finally(() => this.publish(touched));
    this.queue = result.catch(() => {});
    return result;
  }

  private async publish(touched?: string[]): Promise<void> {
    const { journal, sets, paths, branchOf } = this.options;
    const gone = new Set(this.published.keys());
    for (const stage of STAGES) {
      for (const change of sets[stage].all()) {
        const key = changeKey({ stage, path: change.path });
        const isTouched =
          !touched || touched.includes(change.path) || touched.includes(change.movedFrom ?? change.path);
        const known = this.published.get(key);
        const standing = isTouched || known?.change !== change ? (await sets[stage].standing(change.path))! : known;
        if (standing.current === standing.merged && standing.collisions.length === 0 && !change.movedFrom) {
          // Already in the file: the user made the same change, or Redline died between the write and its log entry.
          if (!journal.view.status.readOnly) sets[stage].drop(change.path);
          continue;
        }
        gone.delete(key);
        const branch = isTouched && change.branch ? branchOf(change.path) : undefined;
        const otherBranch = branch && branch !== change.branch ? change.branch : undefined;
        if (standing === known && (!isTouched || otherBranch === journal.view.changes.get(key)?.otherBranch)) continue;
        this.published.set(key, standing);
        journal.emit({ type: 'change', change: { ...describeChange(stage, standing, paths), otherBranch } });
      }
    }
    for (const key of gone) {
      this.published.delete(key);
      journal.emit({ type: 'removeChange', key });
    }
  }
}
