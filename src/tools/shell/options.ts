import type { Arg } from './words';

/** What follows an option: nothing, a value, a value only if attached, or the name of a file that is read. */
type Takes = '' | '=' | '?' | '<';

export type OptionTable = ReadonlyMap<string, Takes>;

/**
 * Reads a list such as `-abc -nm= --color? --file<`, where the last character says what each option takes.
 * `-#` stands for a bare number, as in `head -5`.
 */
export function optionTable(list: string): OptionTable {
  const entries = list.split(/\s+/).flatMap((entry) => {
    const [, name = '', takes = ''] = /^(.*?)([=?<]?)$/.exec(entry) ?? [];
    const names = name.startsWith('--') ? [name] : [...name.slice(1)].map((letter) => `-${letter}`);
    return names.map((each) => [each, takes as Takes] as const);
  });
  return new Map(entries);
}

/** Arguments sorted as getopt would. Only options of the table, spelled in full, are understood. */
export class Options {
  readonly operands: Arg[] = [];
  readonly given: { name: string; value?: Arg; afterOperand: boolean }[] = [];
  /** How many operands stand before `--`, if there is one. */
  separator: number | undefined;
  understood = true;

  /** With `leading`, options end at the first operand, as they do for a program that runs another. */
  constructor(
    args: Arg[],
    private readonly table: OptionTable,
    leading = false,
  ) {
    const rest = args.toReversed();
    for (let arg = rest.pop(); arg; arg = rest.pop()) {
      const ended = this.separator !== undefined || (leading && this.operands.length > 0);
      if (ended) this.operands.push(arg);
      else if (arg.kind === 'literal' && arg.value === '--') this.separator = this.operands.length;
      else if (/^-./s.test(arg.value)) this.option(arg, rest);
      else {
        if (arg.kind === 'open' || arg.kind === 'output') this.understood = false;
        this.operands.push(arg);
      }
    }
  }

  has(...names: string[]): boolean {
    return this.given.some(({ name }) => names.includes(name));
  }

  values(...names: string[]): Arg[] {
    return this.given.flatMap(({ name, value }) => (value && names.includes(name) ? [value] : []));
  }

  /** The files that options name to be read. */
  get files(): Arg[] {
    return this.given.flatMap(({ name, value }) => (value && this.table.get(name) === '<' ? [value] : []));
  }

  private option(arg: Arg, rest: Arg[]): void {
    const { value: text } = arg;
    if (arg.kind !== 'literal' || arg.unsteady) this.understood = false;
    if (text.startsWith('--')) {
      const equals = text.indexOf('=');
      if (equals < 0) this.add(text, undefined, rest);
      else this.add(text.slice(0, equals), { ...arg, value: text.slice(equals + 1) }, rest);
    } else if (!(this.table.has('-#') && /^-\d+$/.test(text))) {
      for (let index = 1; index < text.length; index++) {
        const name = `-${text[index]}`;
        const attached = this.table.get(name) ? text.slice(index + 1) : '';
        this.add(name, attached ? { ...arg, value: attached } : undefined, rest);
        if (attached) break;
      }
    }
  }

  private add(name: string, attached: Arg | undefined, rest: Arg[]): void {
    const takes = this.table.get(name);
    const needsValue = takes === '=' || takes === '<';
    const value = attached ?? (needsValue ? rest.pop() : undefined);
    const valueFits = value ? takes !== '' && value.kind === 'literal' && !value.unsteady : !needsValue;
    if (takes === undefined || !valueFits) this.understood = false;
    this.given.push({ name, value, afterOperand: this.operands.length > 0 });
  }
}
