import path from 'node:path';
import { isInside, realPath } from '../../../workspace/paths';
import type { Call, Effect, Program } from '../call';
import { kindOf } from '../locate';
import type { Options } from '../options';
import { literal, spoken, type Arg } from '../words';
import { GIT_GLOBALS, GIT_READERS, GIT_WRITERS, HARMLESS_GLOBALS, PATCHES, SUMMARIES } from './git-options';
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
  const options = call.options(name === pair ? rest.slice(1) : rest, table);
  // `%G` has git run gpg.
  if (rest.some(({ kind, value }) => kind !== 'literal' || /%[-+ ]?G|%\(\*?signature/.test(value))) call.doubt();
  // Git reads its options in several passes, which do not all know that a word is a value.
  if (options.given.some(({ value }) => value?.value.startsWith('-'))) call.doubt();
  if (options.has('--output', '-O', '--open-files-in-pager')) call.part.needsExactRule = true;
  return reader(call, name, options, repositories(call));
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

function reader(call: Call, name: string, options: Options, tops: Arg[]): Effect {
  const { operands } = options;
  const hasPatch = options.has(...PATCHES.split(' '));
  const showsContent = hasPatch || !options.has(...SUMMARIES.split(' '));
  switch (name) {
    case 'status':
    case 'ls-files':
    case 'check-ignore':
      // Where the project is one folder of a larger repository, names from the rest of it are no secret.
      call.list(tops.flatMap((top) => (call.found.paths.inWorkspace(top.value) ? [top] : rootsUnder(call, top))));
      if (name === 'status' && options.has('-v')) call.readAll(tops, { reach: 'tracked' });
      return 'reads';
    case 'diff':
      diff(call, options, tops, showsContent);
      return 'reads';
    case 'grep': {
      const targets = searched(call, options);
      readNamed(call, targets, tops);
      readTracked(call, options, targets, [literal('.')], tops);
      return 'reads';
    }
    case 'blame':
      call.read(operands);
      return 'reads';
    case 'log':
    case 'show':
    case 'cat-file':
      if (name !== 'log' || hasPatch) readNamed(call, operands, tops);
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

function rootsUnder(call: Call, top: Arg): Arg[] {
  return call.found.paths.roots.filter((root) => isInside(top.value, root)).map(literal);
}

function diff(call: Call, options: Options, tops: Arg[], showsContent: boolean): void {
  const { operands } = options;
  // Given a path outside the repository, or no repository, git compares any two files or folders.
  const inRepository = ({ real }: { real: string }): boolean =>
    tops.every(({ value }) => isInside(value, real) && kindOf(path.join(value, '.git')));
  if (operands.length > 0 && !call.locate(operands).every(inRepository)) return call.readAll(operands);
  if (!showsContent) return call.list(tops);
  readNamed(call, operands, tops);
  readTracked(call, options, operands, tops, tops);
}

/** Records the files that operands name, directly or as `REVISION:path`. */
function readNamed(call: Call, operands: Arg[], tops: Arg[]): void {
  for (const operand of operands) {
    const inRevision = /^(?::\d|(?:[^:{]|\{[^}]*\})*):(.+)$/s.exec(operand.value)?.[1];
    if (inRevision === undefined) {
      const found = call.locate([operand]);
      // A file that is gone may still be in the history, and a revision rarely has a dot before a letter.
      const looksLikeFile = /(^|[^.])\.[a-z]/i.test(operand.value);
      call.part.reads.push(...found.filter(({ real }) => (kindOf(real) ?? (looksLikeFile && 'file')) === 'file'));
    } else if (/^\.\.?\//.test(inRevision)) call.read([literal(inRevision)]);
    else call.read(tops.map(({ value }) => literal(`${value}/${inRevision}`)));
  }
}

/** Records the folders that pathspecs limit the command to, or else `whole`. */
function readTracked(call: Call, options: Options, operands: Arg[], whole: Arg[], tops: Arg[]): void {
  const kindsOf = (arg: Arg): unknown[] => call.locate([arg]).map(({ real }) => kindOf(real));
  const afterSeparator = options.operands.slice(options.separator);
  const pathspecs = operands.filter((arg) =>
    options.separator === undefined ? kindsOf(arg).every(Boolean) : afterSeparator.includes(arg),
  );
  const limits = { reach: 'tracked' } as const;
  if (operands.some(({ value }) => /^:|^\.\..*[*?[]/.test(value))) call.readAll(tops, limits);
  else if (pathspecs.length === 0 || operands.some(({ value }) => /[*?[\\]/.test(value))) call.readAll(whole, limits);
  call.readAll(pathspecs, limits);
}
