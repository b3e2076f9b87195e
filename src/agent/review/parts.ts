import type { Stage } from '../../protocol/changes';
import type { ChangeSet } from '../../workspace/change-set';
import type { LiveFiles } from '../../workspace/live-files';
import type { Paths } from '../../workspace/paths';
import type { Journal } from '../journal';

export const STAGES: Stage[] = ['pending', 'applied'];

/** What the pieces of the review share. */
export interface ReviewParts {
  journal: Journal;
  /** An applied change is held as the change that would undo it, so one mechanism serves both stages. */
  sets: Record<Stage, ChangeSet>;
  files: LiveFiles;
  paths: Paths;
  /** Whether a note to the model may quote the file's text. */
  mayQuote: (path: string) => boolean;
  branchOf: (path: string) => string | undefined;
}
