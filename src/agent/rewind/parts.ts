import type { Stage } from '../../protocol/changes';
import type { ChangeSet } from '../../workspace/change-set';
import type { VersionedFiles } from '../../workspace/checkpoints/versioned-files';
import type { Paths } from '../../workspace/paths';
import type { Journal } from '../journal';
import type { Review } from '../review/review';

/** What the net diff, a rewind and the undo tool share. */
export interface RewindParts {
  journal: Journal;
  review: Review;
  sets: Record<Stage, ChangeSet>;
  files: VersionedFiles;
  paths: Paths;
}
