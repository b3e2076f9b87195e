import type { FileDiff, Stage } from '../../protocol/changes';
import type { CommandOf, ShownFile } from '../../protocol/commands';
import { messageOf } from '../../protocol/wording';
import { breathe } from '../../store/breathe';
import { ChangeSet, CollisionError, type Change, type FileEdit, type Standing } from '../../workspace/change-set';
import { describeEdit, placeOf } from '../../workspace/diff-view';
import { Alterations, type Draft } from './alterations';
import { collisionNote, decisionNote, nameChange, nameHunk, trialNote, unlessGuarded } from './notes';
import { STAGES, type ReviewParts } from './parts';
import { Publisher } from './publisher';
import { writeChange, writeOnTrial } from './writing';

export interface ReviewOptions extends ReviewParts {
  onDecided: () => void;
  /** Hears of the agent's changes just before they are written, as many at once as are written together. */
  beforeWriting: (changes: Change[]) => Promise<void> | undefined;
}

export interface Submission {
  itemId?: string;
  /** Absent when the edits apply at once. */
  stage?: { ownClickReason?: (path: string) => string | undefined };
}

/** Each alteration logs the whole change, so it waits for a pause in the typing. */
const TYPING_PAUSE_MS = 500;
const AFTER_COLLISION = { pending: 'Redo or drop it.', applied: 'Keep it, or take it out by hand.' };

/** Takes edits from tools and decisions from the user, one at a time. */
export class Review {
  private queue: Promise<unknown> = Promise.resolve();
  private readonly publisher: Publisher;
  private readonly alterations: Alterations;
  private typingPause?: NodeJS.Timeout;
  private lastAcceptNoteId?: string;

  constructor(private readonly options: ReviewOptions) {
    this.publisher = new Publisher(options);
    this.alterations = new Alterations(options, (noteId) => {
      this.lastAcceptNoteId = noteId;
      options.onDecided();
    });
  }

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

  /** What the user has typed so far is part of that. */
  async settled(): Promise<void> {
    for (const path of this.alterations.waiting.keys()) this.takeTyping(path).catch(() => {});
    await this.queue;
  }

  /** The file as it is now, and as it would be after Accept or, for an applied change, after Undo. */
  async standing(stage: Stage, path: string): Promise<Standing | undefined> {
    const set = this.options.sets[stage];
    const change = set.affecting(path);
    return change && placeOf(stage, change).path === path ? set.standing(change.path) : undefined;
  }

  /** Starts over from the journal's state. */
  restore(): Promise<void> {
    return this.exclusively(() => {
      this.publisher.forget();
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
        const ownClickReason = [edit.path, edit.movedFrom ?? edit.path]
          .map((path) => stage?.ownClickReason?.(path))
          .find(Boolean);
        await set.propose(edit, stage && { ownClickReason, itemId, branch: branchOf(edit.path) });
        diffs.push(describeEdit(edit, paths, set.affecting(edit.path)?.format.binary));
      }
      const names = diffs.map((diff) => diff.label).join(', ');
      if (stage && !touched.some((path) => this.isPending(path))) {
        return { report: `This cancels your staged change, so nothing is pending for ${names}`, diffs };
      }
      if (stage) return { report: `Staged for review, not yet on disk: ${names}`, diffs };
      await this.options.beforeWriting(set.all());
      const reports = [`Applied: ${names}`];
      for (const { path } of set.all()) reports.push(await writeChange(this.options, set, (await set.standing(path))!));
      return { report: reports.filter(Boolean).join('\n'), diffs };
    }, touched);
  }

  decide({ stage, verdict, files, hunk: index, all, reason }: Omit<CommandOf<'decide'>, 'type'>): Promise<void> {
    const { sets, paths, mayQuote } = this.options;
    const writes = (stage === 'pending') === (verdict === 'accept');
    return this.deciding(async () => {
      if (writes && stage === 'pending') await this.announce(files, all);
      const decided: string[] = [];
      const afterSave: string[] = [];
      await this.eachShown(stage, files, { writes, whole: index === undefined }, async (standing) => {
        const { ownClickReason, format, onTrial } = standing.change;
        const { path } = placeOf(stage, standing.change);
        if (all && stage === 'pending' && writes && ownClickReason) return;
        const hunk = index === undefined ? undefined : standing.hunks[index];
        if (index !== undefined && (!hunk || format.binary)) throw new Error('That hunk is no longer there.');
        if (writes) afterSave.push(await writeChange(this.options, sets[stage], standing, hunk && [hunk]));
        else sets[stage].reject(standing, hunk);
        // To keep what the model already takes as done is no news.
        if (stage === 'applied' && verdict === 'accept' && !onTrial) return;
        decided.push(
          hunk
            ? unlessGuarded(nameHunk(paths.label(path), stage, hunk), mayQuote(path))
            : nameChange(paths, stage, standing, writes),
        );
      });
      if (decided.length === 0) return;
      const id = this.note(files, [decisionNote(stage, verdict, decided, reason), ...afterSave], verdict === 'reject');
      if (verdict === 'accept') this.lastAcceptNoteId = id;
    });
  }

  /** The user's own version of the proposed side. It is called at each keystroke. */
  alter(path: string, draft: Draft): void {
    const { journal, paths } = this.options;
    this.alterations.waiting.set(path, draft);
    clearTimeout(this.typingPause);
    this.typingPause = setTimeout(() => {
      for (const file of this.alterations.waiting.keys()) {
        this.takeTyping(file).catch((error: unknown) =>
          journal.flash('error', `What you typed in ${paths.label(file)} cannot be accepted. ${messageOf(error)}`),
        );
      }
    }, TYPING_PAUSE_MS).unref();
  }

  /** Drops a colliding hunk, and gives what the model is told of it. */
  async dropStale(stage: Stage, file: ShownFile, index: number): Promise<string | undefined> {
    const { sets, paths, mayQuote } = this.options;
    let told: string | undefined;
    await this.deciding(() =>
      this.eachShown(stage, [file], { writes: false, whole: false }, (standing) => {
        const collision = standing.collisions[index];
        if (!collision) return;
        sets[stage].reject(standing, collision);
        if (stage === 'applied') return;
        told = collisionNote(paths.label(file.path), collision, standing.change.format.binary || !mayQuote(file.path));
        this.note([file], [told], true);
      }),
    );
    return told;
  }

  /** Applies pending changes but keeps them under review, so that Reject restores the files. */
  tryOut(shown: ShownFile[]): Promise<void> {
    return this.deciding(async () => {
      await this.announce(shown, true);
      const tried: string[] = [];
      const afterSave: string[] = [];
      await this.eachShown('pending', shown, { writes: true, whole: true }, async (standing) => {
        if (standing.change.ownClickReason) return;
        afterSave.push(await writeOnTrial(this.options, standing));
        tried.push(nameChange(this.options.paths, 'pending', standing, true));
      });
      if (tried.length > 0) this.lastAcceptNoteId = this.note(shown, [trialNote(tried), ...afterSave]);
    });
  }

  private takeTyping(path: string): Promise<void> {
    return this.exclusively(() => this.alterations.take(path), [path]);
  }

  private async announce(shown: ShownFile[], all?: boolean): Promise<void> {
    const { sets, beforeWriting } = this.options;
    const changes = shown.flatMap(({ path }) => sets.pending.affecting(path) ?? []);
    await beforeWriting(changes.filter(({ ownClickReason }) => !(all && ownClickReason)));
  }

  private note(about: ShownFile[], parts: string[], refusal?: boolean): string {
    const text = parts.filter(Boolean).join('\n');
    return this.options.journal.record({ type: 'note', text, refusal, paths: about.map(({ path }) => path) }).id;
  }

  /**
   * Acts on each file whose revision is still the one on screen. The user has seen their own typing too, though it may
   * renumber the hunks. One file's failure does not hold up the rest.
   */
  private async eachShown(
    stage: Stage,
    files: ShownFile[],
    { writes, whole }: { writes: boolean; whole: boolean },
    act: (standing: Standing) => Promise<void> | void,
  ): Promise<void> {
    const { journal, paths } = this.options;
    for (const { path, revision } of files) {
      await breathe();
      try {
        const typing = stage === 'pending' ? this.alterations.take(path) : undefined;
        await (writes ? typing : typing?.catch(() => {}));
        const standing = await this.standing(stage, path);
        if (!standing) continue;
        const isSeen = standing.revision === revision || (whole && this.alterations.onlyTypedSince(revision, standing));
        if (!isSeen) throw new Error('It changed as you were deciding. Look at it again.');
        await act(standing);
        // The move is logged under its other path, and the net diff must not offer this end of it again.
        if (path !== standing.change.path) journal.record({ type: 'changeGone', stage, path });
      } catch (error) {
        const advice = error instanceof CollisionError ? ` ${AFTER_COLLISION[stage]}` : '';
        journal.flash('error', `${paths.label(path)} was left as it is. ${messageOf(error)}${advice}`);
      }
    }
  }

  private async deciding(work: () => Promise<void>): Promise<void> {
    // Found out first, since a file must not be written by a window that cannot log it.
    this.options.journal.assertWriter();
    await this.exclusively(work).finally(this.options.onDecided);
  }

  /** One thing at a time: the agent goes on editing while the user decides. */
  exclusively<Result>(work: () => Promise<Result> | Result, touched?: string[]): Promise<Result> {
    const result = this.queue.then(work).finally(() => this.publisher.publish(touched));
    this.queue = result.catch(() => {});
    return result;
  }
}
