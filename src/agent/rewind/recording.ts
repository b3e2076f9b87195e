import path from 'node:path';
import { Contents } from '../../workspace/checkpoints/contents';
import { RecordedFiles } from '../../workspace/checkpoints/recorded-files';
import { ShadowGit } from '../../workspace/checkpoints/shadow-git';
import { VersionedFiles } from '../../workspace/checkpoints/versioned-files';
import type { Editor } from '../../workspace/editor';
import { FileWatch } from '../../workspace/file-watch';
import { isInside, worktreeFolder, type Paths } from '../../workspace/paths';
import { WriteLocks } from '../../workspace/write-locks';
import type { Journal } from '../journal';

export interface Recording {
  /** For writes that the user decided on. */
  reviewed: RecordedFiles;
  /** For edits that apply at once. */
  unreviewed: RecordedFiles;
  versioned: VersionedFiles;
  fileWatch: FileWatch;
}

/** The files of one conversation, such that every write to them is logged with its way back. */
export function recordFiles(
  journal: Journal,
  { editor, env }: { editor: Editor; env: NodeJS.ProcessEnv },
  paths: Paths,
  redlineHome: string,
): Recording {
  const contents = new Contents(new ShadowGit(redlineHome, env));
  const fileWatch = new FileWatch(editor, paths);
  const safeguards = {
    locks: new WriteLocks(path.join(redlineHome, 'locks')),
    wasEmpty: (folder: string): boolean => journal.state.turnTouches.emptyFolders.has(folder),
  };
  const recorded = (unreviewed?: true): RecordedFiles =>
    new RecordedFiles(editor, paths, safeguards, contents, fileWatch, (touch) => {
      // A worktree's changes count when they come back.
      if (!isInside(worktreeFolder(paths.folder), touch.path))
        journal.record({ type: 'touched', touches: [touch], unreviewed });
    });
  return {
    reviewed: recorded(),
    unreviewed: recorded(true),
    versioned: new VersionedFiles(contents, editor, paths, safeguards),
    fileWatch,
  };
}
