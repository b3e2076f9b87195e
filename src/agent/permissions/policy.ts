import type { Mode } from '../../protocol/modes';
import type { GitShowing, TreeRead } from '../../tools/shell/facts';
import type { Access } from '../../tools/tool';
import type { Paths } from '../../workspace/paths';
import type { RuleBook } from './rule-book';

/** Everything besides the call that a decision depends on. All paths are real paths. */
export interface Policy {
  mode: Mode;
  rules: RuleBook;
  paths: Paths;
  /** Folders that count as workspace besides its roots. */
  directories: string[];
  /** The folder of the worktree that the caller is in, where edits are written at once. */
  worktree?: string;
  /** Restricted Mode. */
  readsOnly: boolean;
  /** Redline's own data, and the folders and files of settings, which are protected wherever they lie. */
  configuration: string[];
  /** Where Redline puts things for the model to read, such as long output. */
  readableFolders: string[];
  /** Memory and plans: Markdown files there are read and written at once. */
  noteFolders: string[];
  /** The settings ask for a sandbox, which Redline does not have. */
  wantsSandbox: boolean;
  blocksOutside: { reads: boolean; writes: boolean };
}

/** What the disk holds where a command points. */
export interface Survey {
  /** The files that it reads or removes with a whole folder. Absent if they could not be listed. */
  beneath: (tree: TreeRead) => string[] | undefined;
  /** The files that git would print. Absent if they could not be listed. */
  shownBy: (showing: GitShowing) => string[] | undefined;
  /** Whether writing here would destroy something that no checkpoint holds, such as a git-ignored file. */
  beyondUndo: (file: string) => boolean;
}

export const EMPTY_SURVEY: Survey = { beneath: () => [], shownBy: () => [], beyondUndo: () => false };

export function acceptsEdits({ mode }: Policy): boolean {
  return mode === 'acceptEdits' || mode === 'auto';
}

export interface Request {
  tool: string;
  input?: unknown;
  access: Access;
  survey: Survey;
  /** The user has allowed this very call. */
  approved?: boolean;
  /** What the user's hooks say. Their allow counts as much as a broad allow rule, and no more. */
  hook?: { verdict: 'allow' | 'ask'; reason?: string };
}
