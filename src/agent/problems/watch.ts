import { dirname, extname } from 'node:path';
import type { ConversationEvent } from '../../protocol/events';
import { counted, messageOf } from '../../protocol/wording';
import type { Change } from '../../workspace/change-set';
import type { CheckOptions, Findings, LanguageServices } from '../../workspace/language';
import type { Paths } from '../../workspace/paths';
import { unlessAborted } from '../../workspace/waiting';
import type { Journal } from '../journal';
import { FIX_OFFER_ID } from '../transcript';
import { compareFindings, newsNote, type News } from './comparison';

export interface ProblemWatchOptions {
  journal: Journal;
  language: LanguageServices;
  paths: Paths;
  mayQuote: (path: string) => boolean;
  /** Ends when no write is under way. */
  settled: () => Promise<void>;
}

/** The writes that have not been checked yet, and the problems from before them. */
interface Round {
  before: Findings;
  written: Set<string>;
  /** The written files, and those that they could break. */
  watched: Set<string>;
  filesCameOrWent: boolean;
  /** A service that was late once is not waited for again before each write. */
  late: boolean;
}

/** A write waits for this, so it is the shorter one. */
const PATIENCE_BEFORE_MS = 3000;
const PATIENCE_AFTER_MS = 5000;

/** Tells the model which errors and warnings its edits have caused, and offers a fix if the turn is over. */
export class ProblemWatch {
  private round?: Round;
  private checking: Promise<unknown> = Promise.resolve();
  private readonly warmed = new Set<string>();

  constructor(private readonly options: ProblemWatchOptions) {
    options.journal.subscribe((event) => this.follow(event));
  }

  /** Takes stock before changes are written. All that are written together must come in one call. */
  async beforeWriting(changes: Change[]): Promise<void> {
    const { journal } = this.options;
    journal.setStatus({ takingStock: true });
    await this.takeStock(changes).finally(() => journal.setStatus({ takingStock: false }));
  }

  private async takeStock(changes: Change[]): Promise<void> {
    const { language } = this.options;
    const paths = changes.flatMap(({ path, movedFrom }) => [movedFrom ?? path, path]).filter(this.isWatchable);
    if (paths.length === 0) return;
    const isFirst = !this.round;
    const round = (this.round ??= {
      before: new Map() as Findings,
      written: new Set<string>(),
      watched: new Set<string>(),
      filesCameOrWent: false,
      late: false,
    });
    round.filesCameOrWent ||= changes.some(
      ({ base, proposed, movedFrom }) => movedFrom || base === null || proposed === null,
    );
    const unwritten = paths.filter((path) => !round.written.has(path));
    if (unwritten.length === 0) return;
    const dependents = (await language.dependents(unwritten)).filter(this.isWatchable);
    const fresh = [...new Set([...unwritten, ...dependents])].filter((path) => !round.watched.has(path));
    const findings = await this.find(fresh, { patienceMs: round.late ? 0 : PATIENCE_BEFORE_MS });
    for (const [path, found] of findings) {
      if (!round.before.has(path) && (isFirst || fresh.includes(path))) round.before.set(path, found);
      round.late ||= found === 'unsettled';
    }
    for (const { path, movedFrom } of changes) if (movedFrom) round.before.set(path, round.before.get(movedFrom) ?? []);
    for (const path of unwritten) round.written.add(path);
    for (const path of fresh) round.watched.add(path);
  }

  /** Leaves a note for the next request. With nothing written since the last time, it does not wait. */
  async report(signal: AbortSignal): Promise<void> {
    if (this.round) await this.options.settled();
    await unlessAborted(this.check(), signal);
  }

  private readonly isWatchable = (path: string): boolean =>
    this.options.paths.inWorkspace(path) && this.options.mayQuote(path);

  /** A failing service must stop neither a write nor a turn. */
  private find(paths: string[], options: CheckOptions): Promise<Findings> {
    return this.options.language.check(paths, options).catch(() => new Map(paths.map((path) => [path, 'unsettled'])));
  }

  private check(): Promise<News | undefined> {
    const round = this.round;
    this.round = undefined;
    const news = this.checking.then(() => round && this.conclude(round));
    this.checking = news.catch(() => {});
    return news;
  }

  private async conclude({ before, watched, filesCameOrWent }: Round): Promise<News> {
    const { journal, paths } = this.options;
    const after = await this.find([...watched], { patienceMs: PATIENCE_AFTER_MS, filesCameOrWent });
    const news = compareFindings(before, new Map([...after].filter(([path]) => this.isWatchable(path))));
    const text = newsNote(news, paths);
    const caveat = journal.state.changes.pending.size > 0 ? '\nIt does not see the changes that are still staged.' : '';
    if (text && journal.log.isWriter) journal.record({ type: 'note', text: text + caveat });
    return news;
  }

  private follow(event: ConversationEvent): void {
    const { journal } = this.options;
    if (event.type === 'change' && event.change.stage === 'pending') this.warmUp(event.change.path);
    const working = event.type === 'status' ? event.patch.working : undefined;
    if (working) this.warmed.clear();
    const isUndone = event.type === 'removeChange' && event.key.startsWith('applied:');
    if ((working || isUndone) && journal.view.items.has(FIX_OFFER_ID) && journal.log.isWriter)
      journal.record({ type: 'offerWithdrawn' });
    if (this.round && (working === false || event.type === 'removeChange'))
      this.offerFix().catch((error: unknown) =>
        journal.flash('warning', `Could not check for errors. ${messageOf(error)}`),
      );
  }

  /** A service may take seconds to start, which is better spent while the user reads than after Accept. */
  private warmUp(path: string): void {
    const kind = dirname(path) + extname(path);
    if (this.warmed.has(kind) || !this.options.journal.view.status.working || !this.isWatchable(path)) return;
    this.warmed.add(kind);
    void this.find([path], { patienceMs: PATIENCE_AFTER_MS });
  }

  /** Not in mid-review, when half of a change is bound to have errors. */
  private async offerFix(): Promise<void> {
    const { journal, paths, settled } = this.options;
    await settled();
    if (journal.view.status.working || journal.state.changes.pending.size > 0) return;
    const errors = (await this.check())?.added.filter(({ severity }) => severity === 'error') ?? [];
    if (errors.length === 0 || journal.view.status.working || !journal.log.isWriter) return;
    const files = [...new Set(errors.map(({ path }) => paths.label(path)))];
    const text = `The editor found errors in ${files.length > 2 ? counted(files.length, 'file') : files.join(' and ')}.`;
    const suggestion = `Fix ${counted(errors.length, 'new error')}`;
    journal.record({ type: 'shown', item: { kind: 'notice', id: FIX_OFFER_ID, level: 'warning', text, suggestion } });
  }
}
