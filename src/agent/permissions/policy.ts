import type { Mode } from '../../protocol/modes';
import type { TreeRead } from '../../tools/shell/facts';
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

export interface Request {
  tool: string;
  input?: unknown;
  access: Access;
  /** The files under the folders that a command reads or removes whole. A folder that could not be listed is absent. */
  beneath?: (tree: TreeRead) => string[] | undefined;
  /** The user has allowed this very call. */
  approved?: boolean;
}
