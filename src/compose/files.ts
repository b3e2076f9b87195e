import type { Journal } from '../agent/journal';
import { recordFiles, type Recording } from '../agent/rewind/recording';
import type { Stage } from '../protocol/changes';
import { ChangeSet } from '../workspace/change-set';
import { Jobs } from '../workspace/jobs';
import { Paths, worktreeFolder } from '../workspace/paths';
import { Search } from '../workspace/search';
import { Shell } from '../workspace/shell';
import { findPowerShell } from '../workspace/programs';
import type { Workspace } from '../workspace/workspace';
import type { Shared } from './host';

export interface ConversationFiles extends Recording {
  sets: Record<Stage, ChangeSet>;
  workspace: Workspace;
  outputFolder: string;
  /** The same files with a shell of its own, starting in the project or in the worktree of that name. */
  workspaceIn: (worktree?: string) => Workspace;
}

/** One conversation's view of the files. */
export function composeFiles(shared: Shared, journal: Journal): ConversationFiles {
  const { host } = shared;
  const recording = recordFiles(journal, host, shared.paths, shared.redlineHome);
  const files = recording.reviewed;
  const changeSet = (stage: Stage): ChangeSet =>
    new ChangeSet(files, (file, change) => journal.record(journal.state.changeFact(stage, file, change)));
  const sets = { pending: changeSet('pending'), applied: changeSet('applied') };
  const outputFolder = shared.store.outputFolder(journal.id);
  const search = new Search(host.ripgrep, shared.childEnv, sets.pending, files);
  const jobs = new Jobs();
  const powerShell = findPowerShell(host.env);
  const workspaceIn = (worktree?: string): Workspace => {
    const { folder, home } = shared.paths;
    const paths = worktree ? new Paths([worktreeFolder(folder, worktree)], home) : shared.paths;
    const shell = new Shell(paths.folder, shared.commandEnv, outputFolder);
    return { paths, files, staged: sets.pending, search, shell, jobs, powerShell };
  };
  return { ...recording, sets, outputFolder, workspaceIn, workspace: workspaceIn() };
}
