// Listings whose output becomes another command's arguments. They are run in advance, to learn those arguments.
import type { SyntaxNode } from 'unbash';
import type { Findings } from './findings';
import { Options, optionTable, type OptionTable } from './options';
import type { Scope } from './scope';
import { expandWord, type Arg } from './words';

export interface Listing {
  text: string;
  directory: string;
}

const tables = (lists: Record<string, string>): Map<string, OptionTable> =>
  new Map(Object.entries(lists).map(([name, list]) => [name, optionTable(list)]));

/** With these options, each prints names or ids, and the same ones a moment later. */
const SOURCES = tables({
  ls: '-1aAd',
  'git branch': '--show-current',
  'git describe': '--tags --always --abbrev?',
  'git diff': '-z --name-only --cached --staged --diff-filter= --relative?',
  'git log': '-# -n= --format? --pretty? --reverse',
  'git ls-files': '-cmoz --cached --modified --others --exclude-standard',
  'git merge-base': '--fork-point',
  'git rev-list': '-# -n= --max-count= --tags? --reverse --count',
  'git rev-parse': '-q --abbrev-ref? --short? --verify --quiet --show-toplevel --show-prefix --git-dir',
});
const FILTERS = tables({ grep: '-viEFwx -e=', head: '-# -n=', tail: '-# -n=', sort: '-ru' });
/** Tests and output of `find` that go by the clock, and git's revisions that do. */
const TIMED = /^-([acmB]?(min|time|newer\w*)|used|ls|printf)$|@\{(?!u(pstream)?\})/;
const IDS_ONLY = /^--(format|pretty)=(t?format:)?%[Hh]$/;

/** What the listings of one command print, as far as that has been found out. */
export class Foresight {
  /** The listings that have been met, but not tried. */
  private readonly wanted = new Map<string, Listing>();
  private readonly outputs = new Map<string, string | undefined>();

  /** Gives nothing unless `pipeline` is a listing, and has been run. */
  outputOf(pipeline: readonly SyntaxNode[], scope: Scope, found: Findings): string | undefined {
    const [directory, other] = scope.directories;
    if (!directory || other || pipeline.length === 0) return undefined;
    const commands: string[] = [];
    for (const node of pipeline) {
      const args = steadyWords(node, commands.length === 0, scope, found);
      if (!args) return undefined;
      commands.push(args.map(({ value }) => `'${value.replaceAll("'", `'\\''`)}'`).join(' '));
    }
    const listing = { text: commands.join(' | '), directory };
    const key = JSON.stringify(listing);
    if (!this.outputs.has(key)) this.wanted.set(key, listing);
    return this.outputs.get(key);
  }

  /** Says whether there is anything new. Past `limit` listings in all, there never is. */
  async learn(run: (listing: Listing) => Promise<string | undefined>, limit: number): Promise<boolean> {
    const wanted = [...this.wanted];
    this.wanted.clear();
    if (this.outputs.size + wanted.length > limit) return false;
    await Promise.all(wanted.map(async ([key, listing]) => this.outputs.set(key, await run(listing))));
    return wanted.length > 0;
  }
}

function steadyWords(node: SyntaxNode, isFirst: boolean, scope: Scope, found: Findings): Arg[] | undefined {
  if (node.type !== 'Command' || !node.name || node.prefix.length > 0) return undefined;
  if (node.redirects.some((redirect) => !dropsErrors(redirect))) return undefined;
  const program = node.name.text;
  if (!(isFirst ? /^(git|find|ls)$/.test(program) : FILTERS.has(program))) return undefined;
  const words = node.args.filter((word) => word.type === 'Word');
  const args = [node.name, ...words].flatMap((word) => expandWord(word, scope, found));
  // The order of a glob's matches is not certain, but `ls` sorts them itself.
  const isExact = ({ kind, unsteady }: Arg): boolean => kind === 'literal' && (!unsteady || program === 'ls');
  if (words.length < node.args.length || !args.every((arg) => isExact(arg) && !TIMED.test(arg.value))) return undefined;
  if (program === 'find') return args;
  const nameLength = program === 'git' ? 2 : 1;
  const name = program === 'git' ? `git ${args[1]?.value}` : program;
  const table = (isFirst ? SOURCES : FILTERS).get(name);
  const options = table && new Options(args.slice(nameLength), table);
  if (!options?.understood) return undefined;
  // Any other format may hold a date such as "2 seconds ago".
  const formats = args.filter(({ value }) => /^--(format|pretty)/.test(value));
  const hasIdsOnly = options.has('--format', '--pretty') && formats.every(({ value }) => IDS_ONLY.test(value));
  return name !== 'git log' || hasIdsOnly ? args : undefined;
}

function dropsErrors(redirect: SyntaxNode): boolean {
  if (redirect.type !== 'Redirect' || redirect.descriptor?.type !== 'FileDescriptor') return false;
  return redirect.descriptor.value === 2 && redirect.operator === '>' && redirect.target?.text === '/dev/null';
}
