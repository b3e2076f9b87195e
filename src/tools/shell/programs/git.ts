import path from 'node:path';
import { isInside, realPath } from '../../../workspace/paths';
import type { Call, Effect, Program } from '../call';
import { kindOf } from '../locate';
import type { Options } from '../options';
import { literal, spoken, type Arg } from '../words';
import { GIT_GLOBALS, GIT_READERS, GIT_WRITERS, HARMLESS_GLOBALS, PATCHES, SUMMARIES } from './git-options';
import { pathInRevision, show, showPatches, showRevisions, type GitCommand } from './git-showing';
import { searched } from './search';

/** Other settings can hold tokens. */
const PUBLIC_SETTINGS = /^(user\.(name|email)|core\.\w+|init\.defaultbranch|branch\..+|remote\.[\w-]+\.url)$/i;
const LISTING_REFS = ['-l', '--list', '--contains', '--no-contains', '--merged', '--no-merged', '--points-at'];
const CHANGING_REFS = ['-d', '-D', '-m', '-M', '-f', '--delete', '--move', '--force'];

export const git: Program = (call, args) => {
  const globals = call.options(args, GIT_GLOBALS, true);
  const [command, ...rest] = globals.operands;
  if (!command) return globals.has('--version') ? 'reads' : 'unknown';
  call.part.spellings.push(`git ${spoken(globals.operands)}`);
  if (!globals.understood) call.found.unclear('It does not plainly name the git command.');
  if (globals.given.some(({ name }) => !HARMLESS_GLOBALS.includes(name))) {
    call.doubt();
    call.part.needsExactRule = true;
  }
  if (globals.values('-c', '--config-env').some(({ value }) => /^alias\./i.test(value))) {
    call.found.unclear('It defines a git alias.');
  }
  for (const folder of globals.values('-C')) call.directories = call.locate([folder]).map(({ real }) => real);

  const pair = `${command.value} ${rest[0]?.value}`;
  const name = GIT_READERS.has(pair) ? pair : command.value;
  const table = GIT_READERS.get(name);
  if (!table) return GIT_WRITERS.has(name) ? 'writes' : 'unknown';
  const own = name === pair ? rest.slice(1) : rest;
  const options = call.options(own, table);
  // `%G` has git run gpg, and `%(raw)` prints whatever a tag points to.
  if (rest.some(({ kind, value }) => kind !== 'literal' || /%[-+ ]?G|%\(\*?(signature|raw)/.test(value))) call.doubt();
  // Git reads its options in several passes, which do not all know that a word is a value.
  if (options.given.some(({ value }) => value?.value.startsWith('-') && own.includes(value))) call.doubt();
  if (options.has('--output', '-O', '--open-files-in-pager')) call.part.needsExactRule = true;
  // It changes what a pathspec picks, and the queries for the files shown do not carry it.
  if (globals.has('--literal-pathspecs') && own.some(({ value }) => /^:|[*?[]/.test(value))) call.doubt();
  return reader(call, { name, args: own, options, tops: repositories(call) });
};

/** The top of each work tree that the command may run in. */
function repositories(call: Call): Arg[] {
  if (call.directories.length === 0) call.doubt();
  return call.directories.map(realPath).map((start) => {
    if (!call.found.paths.inWorkspace(start)) call.list([literal(start)]);
    for (let folder = start; folder !== path.dirname(folder); folder = path.dirname(folder)) {
      if (kindOf(path.join(folder, '.git'))) return literal(folder);
      // A project can ship a bare repository among its files, with a configuration that names programs to run.
      // An earlier part could also make one.
      if (call.found.followsEdit || kindOf(path.join(folder, 'HEAD')) === 'file') call.doubt();
    }
    return literal(start);
  });
}

function reader(call: Call, command: GitCommand): Effect {
  const { name, options, tops } = command;
  const { operands } = options;
  const hasPatch = options.has(...PATCHES.split(' '));
  const showsContent = hasPatch || !options.has(...SUMMARIES.split(' '));
  switch (name) {
    case 'status':
    case 'ls-files':
    case 'check-ignore':
      call.list(withinWorkspace(call, tops));
      if (name === 'status' && options.has('-v')) call.readAll(tops, { reach: 'tracked' });
      return 'reads';
    case 'diff':
      diff(call, command, showsContent);
      return 'reads';
    case 'grep': {
      const targets = searched(call, options);
      readNamed(call, targets, tops);
      const pathspecs = pathspecsIn(call, options, targets);
      call.readAll(reachOf(pathspecs, targets, [literal('.')], tops), { reach: 'tracked' });
      const revisions = targets.filter((arg) => !pathspecs.includes(arg) && !/^:|[*?[]/.test(arg.value));
      showRevisions(call, command, revisions, pathspecs);
      return 'reads';
    }
    case 'blame':
      call.read(operands);
      return 'reads';
    case 'log':
    case 'stash show':
      if (hasPatch) readNamed(call, operands, tops);
      if (options.has(...PATCHES.split(' ').filter((option) => !['-S', '-G'].includes(option))))
        showPatches(call, command);
      return 'reads';
    case 'show':
      readNamed(call, operands, tops);
      // An object's text is printed whatever the options say.
      if (showsContent) showPatches(call, command);
      else show(call, command, []);
      return 'reads';
    case 'cat-file':
      readNamed(call, operands, tops);
      if (!options.has('-e', '-s', '-t')) show(call, command, []);
      return 'reads';
    case 'branch':
    case 'tag':
      if (options.has(...CHANGING_REFS)) return 'writes';
      if (operands.length === 0 || options.has(...LISTING_REFS)) return 'reads';
      return options.understood ? 'writes' : 'unknown';
    case 'remote':
    case 'reflog':
      return operands.length === 0 ? 'reads' : 'unknown';
    case 'config':
      return operands.length === 1 && PUBLIC_SETTINGS.test(spoken(operands)) ? 'reads' : 'unknown';
    default:
      return 'reads';
  }
}

/** Where the project is one folder of a larger repository, names from the rest of it are no secret. */
function withinWorkspace({ found: { paths } }: Call, tops: Arg[]): Arg[] {
  return tops.flatMap((top) =>
    paths.inWorkspace(top.value) ? [top] : paths.roots.filter((root) => isInside(top.value, root)).map(literal),
  );
}

function diff(call: Call, command: GitCommand, showsContent: boolean): void {
  const { options, tops } = command;
  const { operands } = options;
  // Given a path outside the repository, or no repository, git compares any two files or folders.
  const inRepository = ({ real }: { real: string }): boolean =>
    tops.every(({ value }) => isInside(value, real) && kindOf(path.join(value, '.git')));
  if (operands.length > 0 && !call.locate(operands).every(inRepository)) return call.readAll(operands);
  const whole = withinWorkspace(call, tops);
  call.list(reachOf(pathspecsIn(call, options, operands), operands, whole, whole));
  if (!showsContent) return;
  readNamed(call, operands, tops);
  showPatches(call, command);
}

/** Records the files that operands name, directly or as `REVISION:path`. */
function readNamed(call: Call, operands: Arg[], tops: Arg[]): void {
  for (const operand of operands) {
    const inRevision = pathInRevision(operand);
    if (/^:[!^]|^:\(exclude/.test(operand.value)) continue;
    if (inRevision === undefined) {
      const found = call.locate([operand]);
      // A file that is gone may still be in the history, and a revision rarely has a dot before a letter.
      const looksLikeFile = /(^|[^.])\.[a-z]/i.test(operand.value);
      call.part.reads.push(...found.filter(({ real }) => (kindOf(real) ?? (looksLikeFile && 'file')) === 'file'));
    } else if (/^\.\.?\//.test(inRevision)) call.read([literal(inRevision)]);
    else call.read(tops.map(({ value }) => literal(`${value}/${inRevision}`)));
  }
}

function pathspecsIn(call: Call, options: Options, operands: Arg[]): Arg[] {
  const afterSeparator = options.operands.slice(options.separator);
  return operands.filter((arg) =>
    options.separator === undefined
      ? call.locate([arg]).every(({ real }) => kindOf(real))
      : afterSeparator.includes(arg),
  );
}

/** The places that pathspecs limit the command to, or else `whole`. */
function reachOf(pathspecs: Arg[], operands: Arg[], whole: Arg[], tops: Arg[]): Arg[] {
  if (operands.some(({ value }) => /^:|^\.\..*[*?[]/.test(value))) return [...tops, ...pathspecs];
  const isOpen = pathspecs.length === 0 || operands.some(({ value }) => /[*?[\\]/.test(value));
  return isOpen ? [...whole, ...pathspecs] : pathspecs;
}
