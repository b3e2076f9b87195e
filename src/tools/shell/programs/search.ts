import type { Call, Program } from '../call';
import type { TreeRead } from '../facts';
import { optionTable, type Options } from '../options';
import { literal, type Arg } from '../words';

/** What grep, ripgrep and `git grep` share. */
export const MATCHING = `-cFHilnoqvwP -ABCem= -f< --count --fixed-strings --ignore-case --files-with-matches --line-number
  --files-without-match --only-matching --quiet --invert-match --word-regexp --text --null --after-context=
  --before-context= --context= --max-count=`;
const SHARED = `${MATCHING} -absx --regexp= --file< --line-regexp --with-filename --no-filename --no-messages
  --byte-offset --line-buffered --version`;

const GREP = optionTable(`${SHARED} -#EGhILrRTzZ --extended-regexp --perl-regexp --recursive --color? --colour?
  --include= --exclude= --exclude-dir= --binary-files= --no-group-separator`);
const RIPGREP = optionTable(`${SHARED} -0.INpSuU -dgjMrtT= --glob= --iglob= --type= --type-not= --hidden --no-ignore
  --no-ignore-vcs --files --smart-case --case-sensitive --multiline --multiline-dotall --pcre2 --heading --no-heading
  --no-line-number --column --vimgrep --json --stats --trim --count-matches --color= --sort= --sortr= --max-depth=
  --max-columns= --max-filesize= --replace= --type-list --no-config --pretty --passthru`);

/** The operands that are not the pattern. */
export function searched(call: Call, options: Options): Arg[] {
  if (options.has('-e', '-f', '--regexp', '--file', '--files')) return options.operands;
  const [pattern, ...rest] = options.operands;
  if (pattern?.unsteady || pattern?.kind === 'open') call.doubt();
  return rest;
}

/** The endings that globs such as `*.ts` and `*.{js,ts}` ask for, if all of them are that simple. */
function endingsOf(globs: Arg[]): string[] | undefined {
  const lists = globs.map(({ value }) => /^(?:\*\*\/)?\*\.(?:(\w+)|\{([\w,]+)\})$/.exec(value));
  if (lists.length === 0 || lists.includes(null)) return undefined;
  return lists.flatMap((list) => (list?.[1] ?? list?.[2] ?? '').split(',').map((ending) => `.${ending}`));
}

const grep: Program = (call, args) => {
  const options = call.options(args, GREP);
  const targets = searched(call, options);
  if (!options.has('-r', '-R', '--recursive')) {
    call.read(targets);
    return 'reads';
  }
  // After an `--exclude`, a file that no glob matches is searched too.
  const endings = options.has('--exclude') ? undefined : endingsOf(options.values('--include'));
  const skipped = options.values('--exclude-dir').flatMap(({ value }) => (/^[\w.-]+$/.test(value) ? value : []));
  call.readAll(targets.length > 0 ? targets : [literal('.')], { endings, skipped });
  return options.has('-R') ? 'unknown' : 'reads'; // It follows links, wherever they lead.
};

function ripgrepLimits(options: Options): Pick<TreeRead, 'reach' | 'endings'> {
  // A glob that matches a file overrides its being ignored or hidden, and a type overrides its being hidden.
  const globs = options.values('-g', '--glob', '--iglob').filter(({ value }) => !value.startsWith('!'));
  const endings = options.has('--iglob') ? undefined : endingsOf(globs);
  if (endings) return { endings };
  if (globs.length > 0 || options.has('-u', '--no-ignore', '--no-ignore-vcs')) return {};
  return { reach: options.has('-.', '--hidden', '-t', '--type') ? 'unignored' : 'visible' };
}

const rg: Program = (call, args) => {
  const options = call.options(args, RIPGREP);
  if (options.has('--pre', '--hostname-bin')) {
    call.part.needsExactRule = true;
    call.commands.push(...options.values('--pre', '--hostname-bin').map((program) => ({ args: [program] })));
    call.found.unclear('It has ripgrep run another program.');
  }
  const given = searched(call, options);
  const targets = given.length > 0 ? given : [literal('.')];
  if (options.has('--files')) call.list(targets);
  else if (options.has('--version', '--type-list')) return 'reads';
  else if (given.length > 0 || !call.piped || options.files.length > 0) call.readAll(targets, ripgrepLimits(options));
  return 'reads';
};

export const SEARCH_PROGRAMS: Record<string, Program> = { grep, egrep: grep, fgrep: grep, rg };
