import type { Paths } from '../../workspace/paths';
import type { CommandFacts, CommandPart } from './facts';
import type { Foresight } from './foresight';
import { orderHazard } from './hazards';
import { locate } from './locate';

/** Roughly how many words, folders and turns of loops are followed, so that no command takes long to analyse. */
const MAX_WORK = 10_000;

/** What has been found out about a command so far. */
export class Findings {
  /** A part may have changed the disk, so what is there now is not the whole truth. */
  followsChange = false;
  /** A part names a file that it changes, and so may run with no more than leave to edit. */
  followsEdit = false;
  private readonly parts: CommandPart[] = [];
  private reason: string | undefined;
  /** Folders that globs have looked at, and that no part lists yet. */
  readonly globbed = new Set<string>();
  private hasGlob = false;
  private work = 0;

  constructor(
    readonly paths: Paths,
    readonly foresight?: Foresight,
  ) {}

  unclear(reason: string): void {
    this.reason ??= reason;
  }

  /** Counts work, and says whether there is room for more. */
  spend(work: number): boolean {
    this.work += work;
    if (this.work > MAX_WORK) this.unclear('It expands to too much to follow.');
    return this.work <= MAX_WORK;
  }

  add(part: CommandPart): void {
    for (const folder of this.globbed) part.lists.push(locate(folder, '/'));
    this.hasGlob ||= this.globbed.size > 0;
    this.globbed.clear();
    part.spellings = [...new Set([part.text, ...part.spellings])];
    this.followsChange ||= part.effect !== 'reads';
    this.followsEdit ||= part.writes.length + part.redirects.length > 0;
    this.parts.push(part);
    this.spend(1);
  }

  get isComplete(): boolean {
    return this.parts.length > 0 && this.globbed.size === 0;
  }

  facts(text: string): CommandFacts {
    const unclear = this.reason ?? orderHazard(this.parts, this.hasGlob);
    return { text, parts: this.parts, ...(unclear && { unclear }) };
  }
}
