import type { ResolvedPath } from '../../workspace/paths';

/** What parsing a shell command shows. Permission is decided from this alone. */
export interface CommandFacts {
  text: string;
  /** Every simple command, wherever it stands: in a chain, a pipeline, a loop, a substitution or `sh -c`. */
  parts: CommandPart[];
  /** Why the parts may not be the whole story. Such a command never runs on the strength of its parts. */
  unclear?: string;
  /** It is not parsed, and has rules of its own. */
  isPowerShell?: boolean;
}

export interface CommandPart {
  /** What allow rules match: the words, without harmless wrappers, harmless assignments and redirections. */
  text: string;
  /** What deny and ask rules match: `text`, and the command behind any wrapper, path, quoting or assignment. */
  spellings: string[];
  /**
   * - `reads`: known to change nothing and to reach no network.
   * - `files`: changes only `writes`, as `mkdir`, `mv`, `cp` and `rm` do.
   * - `writes`: known to change more than it names, as `git commit` and `npm install` do.
   * - `unknown`: anything else.
   */
  effect: 'reads' | 'files' | 'writes' | 'unknown';
  /** A wildcard rule for the program must not cover it, as with `find -exec`. */
  needsExactRule: boolean;
  /** The rule to offer for "always", without `Bash(` and `)`. */
  suggestedRule: string;
  /** Files whose content it may print or copy, by argument or by `<`. */
  reads: ResolvedPath[];
  /** Folders under which it may print or copy any file's content, as `grep -r` and `git grep` do. */
  readsTrees: TreeRead[];
  /** Repositories from which it prints files that it does not name, as `git diff` and `git show` do. */
  showsFromGit: GitShowing[];
  /** Paths whose names or sizes it shows, but no content, as `ls` and `find` do. */
  lists: ResolvedPath[];
  /** Paths that its arguments name as created, changed or removed. */
  writes: ResolvedPath[];
  /** Targets of `>`, `>>` and `tee`. They count as edits whatever the program is. */
  redirects: ResolvedPath[];
  /** The part of `writes` that is removed or moved away, with everything under it. */
  removes: ResolvedPath[];
  /** It removes something that only running it would name, such as `"$DIR"/*`. */
  removesUnknown: boolean;
}

export interface TreeRead extends ResolvedPath {
  /**
   * Which files under the folder it can reach. Without it, all of them.
   * - `tracked`: those in git's index, as with `git grep`.
   * - `visible`: those that ripgrep searches by default, neither ignored nor hidden.
   * - `unignored`: hidden ones too, as with `rg --hidden`.
   */
  reach?: 'tracked' | 'visible' | 'unignored';
  /** Of those, only files whose base name ends in one of these, as `.ts` for `grep -r --include='*.ts'`. */
  endings?: string[];
  /** The names of folders under it that are not entered, as with `grep -r --exclude-dir=node_modules`. */
  skipped?: string[];
}

/** The path is the top of the work tree. */
export interface GitShowing extends ResolvedPath {
  /** Where the command runs. */
  directory: string;
  /** Read-only git commands that list the files which it would print. Without them, any tracked file may show. */
  queries?: string[][];
  /** What limits it to some of the files, if anything. */
  pathspecs: string[];
  /** What must name commits, if anything. A blob or a tree does not say which file or folder it is a version of. */
  objects: string[];
  /** It also prints whatever any tag or other reference points to. */
  showsReferences: boolean;
  /** An earlier part may change what the queries find. */
  mayChange: boolean;
}

export function isReadOnly({ unclear, parts }: CommandFacts): boolean {
  return !unclear && parts.every((part) => part.effect === 'reads' && part.redirects.length === 0);
}
