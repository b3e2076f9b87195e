import { sep } from 'node:path';
import type { ChangeFacts, FileFormat } from '../store/entries';
import { compare, pairAfter, pairWith, type Collision, type Comparison, type TextPair } from './comparison';
import { PLAIN_FORMAT, type TextFile } from './encoding';
import { hashOf } from './hash';
import { applyHunks, splitLines, type LineHunk } from './lines';
import type { LiveFiles } from './live-files';

export interface Change extends ChangeFacts, TextPair {}

/** What a tool would do to one file. With `movedFrom`, `before` is the text at that path. */
export interface FileEdit {
  path: string;
  movedFrom?: string;
  before: string | null;
  after: string | null;
  /** How to save a file that is not there yet, if not as plain UTF-8. */
  format?: FileFormat;
}

export class CollisionError extends Error {}

/** A change as it stands against the file of this moment. */
export interface Standing extends Comparison {
  change: Change;
  revision: string;
}

/**
 * Changes that have not been written, by path. Only `accept` touches a file. The owner runs one method at a time,
 * and hears of each new state through `onChange`, before it takes effect. No path belongs to two changes,
 * so they can be decided in any order.
 */
export class ChangeSet {
  private readonly standings = new Map<string, Standing>();

  constructor(
    private readonly files: LiveFiles,
    private readonly onChange: (path: string, change: Change | undefined) => void,
    private changes = new Map<string, Change>(),
  ) {}

  /** Replaces the content with what the log holds. */
  restore(changes: Map<string, Change>): void {
    this.changes = new Map(changes);
  }

  all(): Change[] {
    return [...this.changes.values()];
  }

  /** The change that would create, alter, remove or move away the file at `path`. */
  affecting(path: string): Change | undefined {
    return this.changes.get(path) ?? this.all().find((change) => change.movedFrom === path);
  }

  /** The file as it would be with every change accepted. */
  async read(path: string): Promise<TextFile | undefined> {
    const change = this.affecting(path);
    if (!change) return this.files.read(path);
    const { merged, current } = await this.standingOf(change);
    if (change.path !== path || merged === null) return undefined;
    return merged === current && !change.movedFrom ? this.files.read(path) : { text: merged, format: change.format };
  }

  async standing(path: string): Promise<Standing | undefined> {
    const change = this.changes.get(path);
    return change && this.standingOf(change);
  }

  /** Folds an edit into whatever is pending for its file. */
  async propose(edit: FileEdit, facts: Partial<ChangeFacts> = {}): Promise<void> {
    const source = edit.movedFrom ?? edit.path;
    const seen = await this.read(source);
    if ((seen?.text ?? null) !== edit.before) throw new Error(`${source} changed just now. Read it again.`);
    if (edit.movedFrom && (await this.read(edit.path))) throw new Error(`${edit.path} already exists.`);
    const occupant = this.affecting(edit.path);
    const format = seen?.format ?? occupant?.format ?? edit.format ?? PLAIN_FORMAT;
    if (edit.after !== null) await this.check(edit.path, { text: edit.after, format });
    const takesAnothersPlace = occupant && (edit.movedFrom ? occupant.path !== source : !seen);
    if (takesAnothersPlace && !isSameKind(occupant.format, seen?.format ?? { ...format, binary: false })) {
      throw new Error(`A file of another kind stays at ${edit.path} until the user accepts its removal. Ask for that.`);
    }
    if (takesAnothersPlace && edit.movedFrom) {
      // The file there has not left the disk yet, so this is a new text for it, and a deletion.
      await this.propose({ path: edit.path, before: null, after: edit.after }, facts);
      return this.propose({ path: source, before: edit.before, after: null }, facts);
    }
    if (occupant?.movedFrom === source && !edit.movedFrom) await this.splitMove(occupant);
    const earlier = await this.standing(source);
    const pair = earlier ? pairWith(earlier, edit.after) : { base: edit.before, proposed: edit.after };
    const origin = earlier?.change.movedFrom ?? source;
    const path = edit.after === null ? origin : edit.path;
    const movedFrom = origin !== path && pair.base !== null ? origin : undefined;
    const ownClickReason = facts.ownClickReason ?? earlier?.change.ownClickReason;
    this.put({ ...earlier?.change, ...facts, ...pair, ownClickReason, path, movedFrom, format });
    if (path !== source) this.drop(source);
  }

  /** Writes `hunks` or, without them, everything that does not collide. Gives the text written, if any. */
  async accept(standing: Standing, hunks?: LineHunk[]): Promise<{ path: string; text: string } | undefined> {
    const { change, current, merged, collisions } = standing;
    const source = change.movedFrom ?? change.path;
    const accepted = hunks ?? standing.hunks;
    if (collisions.length > 0 && accepted.length === 0 && (current === null || !change.movedFrom)) {
      throw new CollisionError('The change collides with what the file holds now.');
    }
    if (merged === null) {
      await this.files.remove(source, current);
      this.drop(change.path);
      return undefined;
    }
    const path = hunks ? source : change.path;
    const text = applyHunks(splitLines(current), accepted);
    const replaced = path === source ? current : ((await this.files.read(path))?.text ?? null);
    // The same text at the new path is the first half of a move that was cut short.
    if (path !== source && replaced !== null && replaced !== text) throw new Error(`${path} already exists.`);
    // The user may have saved the file in another encoding since the change was proposed.
    const format = (await this.files.read(source))?.format ?? change.format;
    await this.files.write(path, { text, format }, replaced, path === source ? undefined : source);
    if (path !== source) await this.files.remove(source, current);
    const open = standing.hunks.filter((hunk) => hunks && !hunks.includes(hunk));
    this.put({
      ...change,
      ...pairAfter(current ?? '', accepted, open, collisions),
      movedFrom: hunks && change.movedFrom,
    });
    return { path, text };
  }

  /** Takes one hunk or collision out of the proposal or, without one, drops the change. */
  reject({ change, current, merged, hunks, collisions }: Standing, part?: LineHunk | Collision): void {
    if (!part || current === null || merged === null || change.base === null || change.proposed === null) {
      return this.drop(change.path);
    }
    const others = <Part>(parts: Part[]): Part[] => parts.filter((other) => other !== part);
    this.put({ ...change, ...pairAfter(current, [], others(hunks), others(collisions)) });
  }

  /** Whether the files already are as the change would leave them. */
  async isFulfilled({ change, current, merged, collisions }: Standing): Promise<boolean> {
    if (!change.movedFrom) return current === merged && collisions.length === 0;
    return current === null && (await this.textAt(change.path)) === change.proposed;
  }

  put(change: Change): void {
    if (change.base === change.proposed && !change.movedFrom) return this.drop(change.path);
    this.onChange(change.path, change);
    this.changes.set(change.path, change);
  }

  drop(path: string): void {
    if (!this.changes.has(path)) return;
    this.onChange(path, undefined);
    this.changes.delete(path);
    this.standings.delete(path);
  }

  private async check(path: string, file: TextFile): Promise<void> {
    const nests = (other: string): boolean => path.startsWith(other + sep) || other.startsWith(path + sep);
    const clash = this.all().find((change) => change.proposed !== null && nests(change.path));
    if (clash)
      throw new Error(`${path} clashes with the staged ${clash.path}: one name cannot be a file and a folder.`);
    await this.files.check(path, file);
  }

  /** Makes a creation and a deletion of a move, as when a new file comes where it is moving away. */
  async splitMove(move: Change, againstText?: string | null): Promise<void> {
    const { current, merged } = againstText === undefined ? await this.standingOf(move) : compare(move, againstText);
    this.put({ ...move, movedFrom: undefined, base: null, proposed: merged ?? move.proposed });
    this.put({ ...move, path: move.movedFrom!, movedFrom: undefined, base: current, proposed: null });
  }

  /** What can no longer be read, such as a folder in the file's place, counts as a missing file. */
  private async textAt(path: string): Promise<string | null> {
    return (await this.files.read(path).catch(() => undefined))?.text ?? null;
  }

  private async standingOf(change: Change): Promise<Standing> {
    const current = await this.textAt(change.movedFrom ?? change.path);
    const known = this.standings.get(change.path);
    if (known?.change === change && known.current === current) return known;
    const comparison = compare(change, current);
    const standing = { ...comparison, change, revision: revisionOf(change, comparison) };
    this.standings.set(change.path, standing);
    return standing;
  }
}

/** A new text for a file is saved the way that the old one was. */
function isSameKind(first: FileFormat, second: FileFormat): boolean {
  const kindOf = ({ encoding, bom, binary, mode = 0 }: FileFormat): string =>
    [encoding, bom, !binary, mode & 0o100].join();
  return kindOf(first) === kindOf(second);
}

/** Leaves out line numbers, so that typing elsewhere in the file does not void a click. */
function revisionOf(change: Change, { current, merged, hunks, collisions }: Comparison): string {
  const parts = [hunks, collisions].map((list) => list.map(({ removed, added }) => [removed, added]));
  const shape = [change.path, change.movedFrom, current === null, merged === null];
  return hashOf(JSON.stringify([shape, parts, change.proposed]));
}
