import type { Program } from '../call';
import { isHarmlessSetting } from '../scope';
import type { Arg } from '../words';

const FILE_TESTS = /^-[bcdefghkLprsSuwxOGN]$/;
const FILE_COMPARISONS = /^-(nt|ot|ef)$/;
const OTHER_TESTS = /^-([nzao]|eq|ne|lt|le|gt|ge)$/;

const revealsNothing = (args: Arg[]): boolean => args.every(({ kind }) => kind !== 'open');
const harmless: Program = (_call, args) => (revealsNothing(args) ? 'reads' : 'unknown');

export const test: Program = (call, args) => {
  for (const [index, { kind, value }] of args.entries()) {
    const next = args.slice(index + 1, index + 2);
    if (FILE_TESTS.test(value)) call.list(next);
    else if (FILE_COMPARISONS.test(value)) call.list([...args.slice(index - 1, index), ...next]);
    else if (kind === 'open' || (/^-\D/.test(value) && !OTHER_TESTS.test(value))) call.doubt();
    // Output could be `-v`, which evaluates the word after it.
    else if (kind === 'output' && next.some((arg) => arg.kind !== 'literal' || arg.value.includes('['))) call.doubt();
  }
  return 'reads';
};

export const BUILTINS: Record<string, Program> = {
  echo: harmless,
  true: harmless,
  false: harmless,
  ':': harmless,
  exit: harmless,
  test,
  '[': test,
  wait: (_call, args) => (args.length === 0 ? 'reads' : 'unknown'),
  printf(_call, args) {
    const [format] = args[0]?.value === '--' ? args.slice(1) : args;
    // Both `-v` and `%n` assign to a variable.
    const assigns = args[0]?.value.startsWith('-v') || /%[^a-zA-Z%]*[hjlLtz]*n/.test(format?.value ?? '');
    return format?.kind === 'literal' && !assigns && revealsNothing(args) ? 'reads' : 'unknown';
  },
  set(_call, args) {
    const text = args.map(({ value }) => ` ${value}`).join('');
    return /^( [-+][eu]+| [-+][eu]*o (pipefail|errexit|nounset))+$/.test(text) ? 'reads' : 'unknown';
  },
  export: (_call, args) => (args.length > 0 && args.every(isHarmlessAssignment) ? 'reads' : 'unknown'),
};

export function isHarmlessAssignment({ kind, value }: Arg): boolean {
  const [, name = '', given] = /^(\w+)=(.*)$/s.exec(value) ?? [];
  return kind === 'literal' && isHarmlessSetting(name, given);
}
