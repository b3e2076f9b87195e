import type { ChangeSet } from './change-set';
import type { Jobs } from './jobs';
import type { LiveFiles } from './live-files';
import type { Paths } from './paths';
import type { Search } from './search';
import type { Shell } from './shell';

/** One conversation's view of the machine. */
export interface Workspace {
  paths: Paths;
  files: LiveFiles;
  /** Its `read` is the one view of a file: the staged edit, else the unsaved buffer, else the disk. */
  staged: ChangeSet;
  search: Search;
  shell: Shell;
  jobs: Jobs;
  /** The program, where it is installed. */
  powerShell?: string;
}
