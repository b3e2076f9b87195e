import { replaceWhole } from '../../tools/text/replace';
import type { Standing } from '../../workspace/change-set';
import { compare, pairWith } from '../../workspace/comparison';
import { alterationNote, unlessGuarded } from './notes';
import type { ReviewParts } from './parts';

/** The proposed side as an editor holds it, with `\n` for every line end. The editor keeps `text` current. */
export interface Draft {
  text: string;
  /** What `text` was when it last held no typing that the proposal lacks. */
  basis: string;
}

/** A run of the user's typing in one proposal, with nobody else's change in between. */
interface Run {
  /** The revisions that it has led through, the present one last. */
  revisions: string[];
  noteId: string;
  /** The text that the note compares with. */
  from: string;
}

/** Folds what the user types on the proposed side into the pending changes. Its owner runs one call at a time. */
export class Alterations {
  readonly waiting = new Map<string, Draft>();
  private readonly runs = new Map<string, Run>();

  constructor(
    private readonly parts: ReviewParts,
    private readonly onNoted: (noteId: string) => void,
  ) {}

  /** Whether nothing but the user's own typing has changed the proposal since `revision`. */
  onlyTypedSince(revision: string, standing: Standing): boolean {
    return this.runUpTo(standing)?.revisions.includes(revision) ?? false;
  }

  /** A draft that cannot be taken goes on waiting, so that Accept does not write something else in its place. */
  async take(path: string): Promise<void> {
    const draft = this.waiting.get(path);
    if (!draft) return;
    const { text, basis } = draft;
    const standing = await this.parts.sets.pending.standing(path);
    if (standing && text !== basis) await this.fold(standing, { text, basis });
    draft.basis = text;
    if (this.waiting.get(path) === draft && draft.text === text) this.waiting.delete(path);
  }

  private async fold(standing: Standing, { text, basis }: Draft): Promise<void> {
    const { journal, sets, files, paths, mayQuote } = this.parts;
    const { change, merged } = standing;
    const { path, format } = change;
    if (format.binary || merged === null) throw new Error('There is no proposed text to edit.');
    // What has come into the proposal meanwhile is kept, except on the lines that the user typed in.
    const both = compare({ base: basis, proposed: merged.replaceAll('\r\n', '\n') }, text).merged!;
    const altered = replaceWhole(merged, both);
    if (altered === merged) return;
    await files.check(path, { text: altered, format });
    sets.pending.put({ ...change, ...pairWith(standing, altered) });

    const run = this.runUpTo(standing);
    const unheard = journal.state.unheardNotes.some(({ id }) => id === run?.noteId) ? run : undefined;
    const from = unheard?.from ?? merged;
    const note =
      from === altered ? '' : unlessGuarded(alterationNote(paths.label(path), from, altered), mayQuote(path));
    const noteId = journal.record({
      type: 'note',
      text: note,
      refusal: true,
      paths: [path],
      replaces: unheard?.noteId,
    }).id;
    this.onNoted(noteId);
    const next = await sets.pending.standing(path);
    if (!next) return void this.runs.delete(path);
    this.runs.set(path, { revisions: [...(run?.revisions ?? [standing.revision]), next.revision], noteId, from });
  }

  private runUpTo({ change, revision }: Standing): Run | undefined {
    const run = this.runs.get(change.path);
    return run?.revisions.at(-1) === revision ? run : undefined;
  }
}
