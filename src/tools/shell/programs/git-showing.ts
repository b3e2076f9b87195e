// What git is asked in advance, to learn which files a command would print from its history or its diff.
import type { Call } from '../call';
import type { GitShowing } from '../facts';
import type { Options } from '../options';
import type { Arg } from '../words';

/** They choose no files, and git would not list names with them, or not from the top. */
const HINDERING = ['--name-only', '--check', '-s', '--no-patch', '--quiet', '--exit-code', '--relative'];
const REFERENCES = ['--all', '--tags', '--branches', '--remotes'];

export interface GitCommand {
  name: string;
  args: Arg[];
  options: Options;
  /** The top of the work tree, for each of the call's directories. */
  tops: Arg[];
}

/** The path in `REVISION:path`. */
export function pathInRevision({ value }: Arg): string | undefined {
  return /^:[!^(/]/.test(value) ? undefined : /^(?::\d|(?:[^:{]|\{[^}]*\})*):(.+)$/s.exec(value)?.[1];
}

/** For `diff`, `log`, `show` and `stash show`: the same command, made to print names in place of patches. */
export function showPatches(call: Call, command: GitCommand): void {
  const { name, args, options } = command;
  const files = options.operands.slice(0, options.separator).filter(pathInRevision);
  if (name === 'show' && files.length > 0 && files.length === options.operands.length && !options.has(...REFERENCES)) {
    return show(call, command, [], true);
  }
  const hindering = args.filter(({ value }) => HINDERING.includes(value.split('=')[0]!));
  const isFaithful =
    hindering.length === options.given.filter((option) => HINDERING.includes(option.name)).length &&
    (name === 'show' || files.length === 0);
  const kept = args.filter((arg) => !hindering.includes(arg) && !files.includes(arg)).map(({ value }) => value);
  show(call, command, isFaithful ? [[...name.split(' '), '--name-status', '-z', ...kept]] : undefined);
}

/** For `grep`: all that these revisions hold under the pathspecs. */
export function showRevisions(call: Call, command: GitCommand, revisions: Arg[], pathspecs: Arg[]): void {
  const limits = pathspecs.map(({ value }) => value);
  const isPlain = limits.every((limit) => !/^:|[*?[\\]/.test(limit));
  const listing = ['ls-tree', '-rz', '--name-only', isPlain ? '--full-name' : '--full-tree'];
  const queries = revisions.map(({ value }) => [...listing, value, '--', ...(isPlain ? limits : [])]);
  if (queries.length > 0) show(call, command, queries);
}

/** The objects that an operand starts from: both ends of a range, and what stands before `:path` or `^{tree}`. */
function objectsIn(operand: Arg, command: string): string[] {
  const { value } = operand;
  const path = pathInRevision(operand);
  // `grep` goes into a folder that is named so, and then knows its files by their names in that folder alone.
  if (path !== undefined && command === 'grep') return [value];
  const ends = (path === undefined ? value : value.slice(0, -path.length - 1)).split(/\.{2,3}/);
  const names = ends.map((end) => end.replace(/^\^|(\^\{\w*\}|\^[!@]|\^-\d*)+$/g, ''));
  return names.filter((name) => !/^(HEAD[~^\d]*$|:|$)/.test(name)).map((name) => `${name}^{}`);
}

/** Only a command that is wholly understood is ever tried out. With `named`, it prints no file but those that it names. */
export function show(
  call: Call,
  { name, options, tops }: GitCommand,
  queries: GitShowing['queries'],
  named = false,
): void {
  const objects = options.operands.slice(0, options.separator).flatMap((operand) => objectsIn(operand, name));
  const showsReferences = name === 'show' && options.has(...REFERENCES);
  if (named && objects.length === 0) return;
  // Only `--` makes sure that a word is no revision, and no value of an option that was not understood.
  const pathspecs = call.doubtful || options.separator === undefined ? [] : options.operands.slice(options.separator);
  call.directories.forEach((directory, index) => {
    const top = tops[index]!.value;
    call.part.showsFromGit.push({
      named: top,
      real: top,
      directory,
      queries: call.doubtful ? undefined : queries,
      pathspecs: pathspecs.map(({ value }) => value),
      objects,
      showsReferences,
      mayChange: call.found.followsChange && !named,
    });
  });
}
