import type { Stage } from '../../protocol/changes';
import type { Touch } from '../../store/checkpoints';
import type { Entry } from '../../store/entries';
import { currentBranch } from '../../store/log';
import type { Change } from '../../workspace/change-set';
import { Origins } from '../../workspace/checkpoints/moves';
import { reverse, type Reversal } from '../../workspace/checkpoints/reversal';
import { isSame, stepsByPath } from '../../workspace/checkpoints/versions';
import { ConversationState } from '../state';
import type { RewindParts } from './parts';

/** Everything that the agent has done since one entry of the log, on any branch. */
export class Since {
  readonly steps: Map<string, Touch[]>;
  readonly origins = new Origins();
  readonly commands: string[];
  readonly gaps: string[];
  /** The conversation as it was at that entry. */
  readonly earlier: ConversationState;

  constructor(
    private readonly parts: RewindParts,
    entries: Entry[],
    readonly entryId: string,
  ) {
    const end = entries.findIndex((entry) => entry.id === entryId) + 1;
    if (end === 0) throw new Error('That point of the conversation is damaged in its log.');
    const touched = entries.slice(end).filter((entry) => entry.type === 'touched');
    this.steps = stepsByPath(touched.flatMap((entry) => entry.touches));
    for (const { touches } of touched) this.origins.follow(touches);
    this.commands = [...new Set(touched.flatMap((entry) => entry.command ?? []))];
    this.gaps = [...new Set(touched.flatMap((entry) => entry.gaps ?? []))];
    this.earlier = new ConversationState(parts.journal.state.preferences);
    for (const entry of currentBranch(entries.slice(0, end)).branch) this.earlier.apply(entry);
  }

  /** How each file would go back. Files that are back already are left out. */
  async reversals(isWanted: (path: string) => boolean = () => true): Promise<Reversal[]> {
    const reversals: Reversal[] = [];
    for (const [path, steps] of this.steps) if (isWanted(path)) reversals.push(await reverse(this.parts.files, steps));
    return reversals.filter(({ from, to, left }) => left || !isSame(from, to));
  }

  /** The paths whose pending change is not what it was. */
  restaged(): string[] {
    return differingPaths(this.earlier.changes.pending, this.parts.journal.state.changes.pending);
  }
}

export type Changes = Record<Stage, Map<string, Change>>;

export function differingPaths(first: Map<string, Change>, second: Map<string, Change>): string[] {
  return [...new Set([...first.keys(), ...second.keys()])].filter((path) => {
    const [one, other] = [first.get(path), second.get(path)];
    return one?.base !== other?.base || one?.proposed !== other?.proposed || one?.movedFrom !== other?.movedFrom;
  });
}
