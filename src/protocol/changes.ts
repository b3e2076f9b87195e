/** `pending` has not touched the file. `applied` has, and can be kept or undone. */
export type Stage = 'pending' | 'applied';

/** Lines come without their line ends; line numbers start at 1. */
export interface Hunk {
  oldLine: number;
  newLine: number;
  contextBefore: string[];
  removed: string[];
  added: string[];
  contextAfter: string[];
  /** What happens to the line ends, which the lines cannot show. */
  lineEnds?: string;
}

/** A part of a change that collides with what the file has become since. */
export interface StaleHunk {
  line: number;
  current: string[];
  proposed: string[];
}

export interface FileDiff {
  path: string;
  /** The path as people say it: relative to its workspace folder. */
  label: string;
  kind: 'edit' | 'create' | 'delete' | 'move';
  movedFromLabel?: string;
  binary?: boolean;
  added: number;
  removed: number;
  hunks: Hunk[];
}

export interface FileChange extends FileDiff {
  stage: Stage;
  /** Names exactly what is shown. A decision on any other revision is refused. */
  revision: string;
  stale: StaleHunk[];
  /** The transcript item of the last call that changed the file. */
  itemId?: string;
  /** Why Accept all leaves this file out. */
  ownClickReason?: string;
  /** Applied by "Try it", and still under review. */
  onTrial?: boolean;
  /** The git branch that the change was made on, when another one is checked out now. */
  otherBranch?: string;
}

export function changeKey(change: { stage: Stage; path: string }): string {
  return `${change.stage}:${change.path}`;
}

/** A change on trial is on disk, but the user has yet to say yes to it. */
export function verbsFor({ stage, onTrial }: FileChange): Record<'accept' | 'reject', string> {
  return stage === 'applied' && !onTrial ? { accept: 'Keep', reject: 'Undo' } : { accept: 'Accept', reject: 'Reject' };
}

export function shown({ path, revision }: FileChange): Pick<FileChange, 'path' | 'revision'> {
  return { path, revision };
}
