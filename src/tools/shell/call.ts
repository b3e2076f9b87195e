import type { ResolvedPath } from '../../workspace/paths';
import type { CommandPart, TreeRead } from './facts';
import type { Findings } from './findings';
import { canLocate, isSpecial, kindOf, locate } from './locate';
import { Options, type OptionTable } from './options';
import type { Arg } from './words';

export type Effect = CommandPart['effect'];

/** Records the paths that a program's arguments name, and says what it does if they are all understood. */
export type Program = (call: Call, args: Arg[]) => Effect;

const NOT_FILES = new Set(['/dev/null', '/dev/stdout', '/dev/stderr']);

export function emptyPart(text: string): CommandPart {
  return {
    text,
    spellings: [text],
    effect: 'reads',
    needsExactRule: false,
    suggestedRule: text,
    reads: [],
    readsTrees: [],
    showsFromGit: [],
    lists: [],
    writes: [],
    redirects: [],
    removes: [],
    removesUnknown: false,
  };
}

/** One run of a program, while its facts are gathered into a part. */
export class Call {
  /** Something was not understood, so it may do more than was recorded. */
  doubtful = false;
  /** Its input comes from a pipe. */
  piped = false;
  /** The commands that it runs in turn. */
  readonly commands: { args: Arg[]; elsewhere?: boolean }[] = [];

  constructor(
    readonly part: CommandPart,
    public directories: string[],
    readonly found: Findings,
  ) {}

  doubt(): void {
    this.doubtful = true;
  }

  options(args: Arg[], table: OptionTable, leading = false): Options {
    const options = new Options(args, table, leading);
    if (!options.understood) this.doubt();
    this.read(options.files);
    return options;
  }

  /** Where the arguments may lead. One that cannot be placed makes the call doubtful. */
  locate(args: Arg[]): ResolvedPath[] {
    return args.flatMap(({ kind, value }) => {
      if (kind === 'pipe' || (kind === 'literal' && NOT_FILES.has(value))) return [];
      const placeable = kind === 'literal' && canLocate(value);
      const starts = !placeable ? [] : value.startsWith('/') ? ['/'] : this.directories;
      const places = starts.map((directory) => locate(value, directory));
      if (places.length === 0 || places.some(isSpecial)) this.doubt();
      return places;
    });
  }

  read(args: Arg[]): void {
    this.part.reads.push(...this.locate(withoutInput(args)));
  }

  /** Reads each file, and everything under each folder. */
  readAll(args: Arg[], limits: Pick<TreeRead, 'reach' | 'endings' | 'skipped'> = {}): void {
    for (const found of this.locate(withoutInput(args))) {
      if (found.real === '/') this.doubt(); // It holds /proc.
      if (kindOf(found.real) === 'folder') this.part.readsTrees.push({ ...found, ...limits });
      else this.part.reads.push(found);
    }
  }

  list(args: Arg[]): void {
    this.part.lists.push(...this.locate(args));
  }

  write(args: Arg[]): void {
    if (args.some(({ value }) => NOT_FILES.has(value))) this.doubt();
    this.part.writes.push(...this.locate(args));
  }

  remove(args: Arg[]): void {
    for (const arg of args) {
      const found = this.locate([arg]);
      if (found.length === 0) {
        this.doubt();
        this.part.removesUnknown = true;
      }
      this.part.writes.push(...found);
      this.part.removes.push(...found);
    }
  }
}

/** A lone `-` is the standard input. */
function withoutInput(args: Arg[]): Arg[] {
  return args.filter(({ value }) => value !== '-');
}
