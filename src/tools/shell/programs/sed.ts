import type { Program } from '../call';
import { optionTable } from '../options';
import { literal } from '../words';

const SED = optionTable(`-nErsuz -e= -i? --quiet --silent --regexp-extended --separate --null-data --expression=
  --in-place?`);

/** Versions of sed disagree on whether a delimiter in brackets ends the pattern, so none may stand there. */
function pattern(delimiter: string): string {
  const bracket = String.raw`\[\^?(?:\[:[a-z]+:\]|[^\][\n^${delimiter}])(?:\[:[a-z]+:\]|[^\][\n${delimiter}])*\]`;
  return String.raw`(?:\\.|${bracket}|[^\\[\n${delimiter}])*`;
}

const ADDRESS = String.raw`(?:\d+(?:~\d+)?|\$|/${pattern('/')}/)`;
const SUBSTITUTIONS = [...'/|#,:@!%'].map(
  (mark) => String.raw`s[${mark}]${pattern(mark)}[${mark}](?:\\.|[^\\\n${mark}])*[${mark}][gpiI\d]*`,
);
const RANGE = String.raw`(?:${ADDRESS}(?:,(?:${ADDRESS}|\+\d+))? *)?(?:! *)?`;
/** One command that prints, drops or substitutes. Those that read, write or run (`r`, `w`, `e`) are not among them. */
const COMMAND = new RegExp(
  String.raw`[\s;]*(?:${RANGE}\{|(?:\}|${RANGE}(?:[pdq=nNPD]|${SUBSTITUTIONS.join('|')})) *(?=[;\n}]|$))[\s;]*`,
  'gy',
);

function isPlain(script: string): boolean {
  return script.replace(COMMAND, '') === '';
}

export const sed: Program = (call, args) => {
  // BSD's sed takes the backup suffix as a word of its own, so `-i ''` is how it is told to keep none.
  const isBsd = process.platform === 'darwin';
  const keepsNone = (index: number): boolean => args[index]?.value === '' && args[index - 1]?.value === '-i';
  if (isBsd && args.some(({ value }, index) => /^-\w*i$/.test(value) && !keepsNone(index + 1))) call.doubt();
  const options = call.options(isBsd ? args.filter((_, index) => !keepsNone(index)) : args, SED);
  const given = options.values('-e', '--expression');
  const scripts = given.length > 0 ? given : options.operands.slice(0, 1);
  const files = options.operands.slice(given.length > 0 ? 0 : 1);
  call.read(files);
  // It also takes the first operand for the script, even if `-e` follows.
  if (options.given.some(({ value, name, afterOperand }) => value && afterOperand && name !== '-i')) call.doubt();
  if (!scripts.every(({ kind, value, unsteady }) => kind === 'literal' && !unsteady && isPlain(value))) call.doubt();
  if (!options.has('-i', '--in-place')) return 'reads';
  call.write(files);
  for (const { value: suffix } of options.values('-i', '--in-place')) {
    if (/^[\w.~-]+$/.test(suffix)) call.write(files.map(({ value }) => literal(value + suffix)));
    else call.doubt();
  }
  return 'files';
};
