import path from 'node:path';
import type { Touch, Version } from '../../store/checkpoints';
import { mapWithPauses } from '../../store/breathe';
import { isInside, withSlashes } from '../paths';
import { Baseline, type Drift } from './baseline';
import type { Contents } from './contents';
import { entryAt, isBehindLink, isStored, storeFromDisk } from './on-disk';
import { idOf, isSame } from './versions';

export interface Difference {
  touches: Touch[];
  /** Files that changed, or may have, with no way back. */
  missed: string[];
}

/** What one command may add to the store. A deletion adds nothing, so any number of those is recorded. */
const INTAKE = { files: 5000, bytes: 256 * 2 ** 20 };
/** File times come from a coarser clock than `Date.now`. */
const CLOCK_SLACK_MS = 10;

/** One folder as it was before a command: a baseline, and the few files that differed from it. */
export class Scan {
  private readonly takenAt = Date.now();

  private constructor(
    private readonly contents: Contents,
    private readonly baseline: Baseline,
    private readonly drifted: Map<string, Version>,
  ) {}

  static async take(contents: Contents, root: string, signal: AbortSignal): Promise<Scan> {
    const baseline = new Baseline(contents.git, root, signal);
    try {
      let drift = await baseline.drift();
      if (await baseline.catchUp(drift)) drift = await baseline.drift();
      const versions = await mapWithPauses(
        drift,
        ({ path, gone }) => [path, gone ? null : storeFromDisk(contents, path)] as const,
      );
      return new Scan(contents, baseline, new Map(versions));
    } catch (error) {
      baseline.release();
      throw error;
    }
  }

  release(): void {
    this.baseline.release();
  }

  /** What has changed since. */
  async difference(): Promise<Difference> {
    const suspects = new Map<string, Drift>(
      [...this.drifted].map(([path, base]) => [path, { path, base, gone: isBehindLink(path) }]),
    );
    for (const drift of await this.baseline.drift()) {
      suspects.set(drift.path, { ...drift, base: (suspects.get(drift.path) ?? drift).base });
    }
    const room = { ...INTAKE };
    const changed: Touch[] = [];
    const missed: string[] = [];
    // When there is no room for all, what was there before matters more than what is new.
    const inOrder = [...suspects.values()].sort((first, second) => Number(!first.base) - Number(!second.base));
    await mapWithPauses(inOrder, ({ path, base: before, gone }) => {
      const stats = gone ? undefined : entryAt(path);
      if (stats && (room.files <= 0 || room.bytes <= 0)) return void missed.push(path);
      const after = stats ? storeFromDisk(this.contents, path) : null;
      if (isSame(before, after)) return;
      if (!isStored(before) || !isStored(after)) return void missed.push(path);
      changed.push({ path, before, after });
      if (!stats) return;
      room.files--;
      room.bytes -= stats.size;
    });
    const isNew = await this.newnessTest(changed);
    const onlySurfaced = new Set(changed.filter((touch) => touch.before === null && !isNew(touch)));
    const altered = [...onlySurfaced].filter(({ path }) => this.isRecent(entryAt(path)?.ctimeMs));
    return {
      touches: changed.filter((touch) => !onlySurfaced.has(touch)),
      missed: [...missed, ...altered.map(({ path }) => path)],
    };
  }

  /**
   * A file also comes into sight when it stops being ignored, or is moved in from somewhere unscanned.
   * To take that for a creation would have a rewind delete the user's only copy.
   */
  private async newnessTest(changed: Touch[]): Promise<(touch: Touch) => boolean> {
    const movable = new Set(changed.flatMap(({ before }) => (before === null ? [] : idOf(before))));
    const wasIgnored = await this.formerIgnoreRules(changed);
    return ({ path, after }) => {
      if (wasIgnored(path)) return false;
      const stats = entryAt(path);
      return movable.has(idOf(after!)) || this.isRecent(stats?.birthtimeMs || stats?.ctimeMs);
    };
  }

  private isRecent(time = 0): boolean {
    return time >= this.takenAt - CLOCK_SLACK_MS;
  }

  private async formerIgnoreRules(changed: Touch[]): Promise<(file: string) => boolean> {
    const lists = changed.filter((touch) => touch.before !== null && path.basename(touch.path) === '.gitignore');
    if (lists.length === 0) return () => false;
    const { default: ignore } = await import('ignore');
    const bytesOf = await this.contents.load(lists.map(({ before }) => before));
    const rules = lists.map((list) => ({
      folder: path.dirname(list.path),
      patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(bytesOf(list.before!).toString()),
    }));
    return (file) =>
      rules.some(
        ({ folder, patterns }) => isInside(folder, file) && patterns.ignores(withSlashes(path.relative(folder, file))),
      );
  }
}
