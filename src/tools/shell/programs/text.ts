// Programs that print what they make of the files that they are given.
import type { Call, Program } from '../call';
import { kindOf } from '../locate';
import { optionTable, type Options } from '../options';

const CHECKSUM = '-bt --binary --text --tag';

const READERS: Record<string, string> = {
  cat: '-AbeEnstTuv --number --number-nonblank --show-all --show-ends --show-tabs --squeeze-blank',
  head: '-#qvz -nc= --lines= --bytes= --quiet --verbose',
  tail: '-#qvzr -nc= --lines= --bytes= --quiet --verbose',
  wc: '-clmwL --bytes --chars --lines --words --max-line-length',
  nl: '-p -bdfhilnsvw=',
  tac: '-br -s=',
  rev: '',
  cut: '-nsz -bcdf= --bytes= --characters= --delimiter= --fields= --complement --only-delimited --output-delimiter=',
  paste: '-sz -d= --serial --delimiters=',
  comm: '-123iz --total',
  join: '-i -12aejotv=',
  cmp: '-bls -in= --silent --quiet',
  column: '-tx -cso=',
  fold: '-bs -w=',
  fmt: '-su -w=',
  expand: '-i -t=',
  od: '-abcdovx -AjNt=',
  hexdump: '-bcCdovx -ns=',
  strings: '-a -nt=',
  base64: '-d -w= --decode --wrap=',
  file: '-bhiL --brief --mime --mime-type --mime-encoding',
  cksum: '',
  md5sum: CHECKSUM,
  sha1sum: CHECKSUM,
  sha256sum: CHECKSUM,
  sha512sum: CHECKSUM,
  shasum: `${CHECKSUM} -a=`,
};

const SORT = optionTable(`-bcCdfghiMnrRsuVz -kto= --key= --field-separator= --numeric-sort --reverse --unique --stable
  --human-numeric-sort --version-sort --ignore-case --check --output=`);
const UNIQ = optionTable('-cdDiuz -fsw= --count --repeated --unique --ignore-case');
const XXD = optionTable('-abipu -cgls=');
const DIFF = optionTable(`-abBcdEiNpqrstTuwyZ -CUWIx= --brief --recursive --unified? --context? --color? --side-by-side
  --new-file --ignore-all-space --ignore-space-change --ignore-blank-lines --ignore-case --strip-trailing-cr --text
  --suppress-common-lines --exclude= --label= --width= --no-dereference`);
const JQ = optionTable(`-acCejMnrRsS --raw-output --compact-output --slurp --sort-keys --null-input --raw-input --tab
  --exit-status --join-output --ascii-output --monochrome-output --indent=`);
const AWK = optionTable('-F=');

/** Fields, counters, numbers and plain strings, compared or printed. No call, redirection, pipe or other variable. */
const AWK_VALUE = String.raw`(?:\$?(?:\d+|NF|NR)\b|"[^"\\]*")`;
const AWK_TEST = String.raw`(?:/[\w ^$.*+|:#=-]+/|${AWK_VALUE} *(?:[<>]=?|[=!]=) *${AWK_VALUE})`;
const PLAIN_AWK = new RegExp(
  String.raw`^ *(?:END *|${AWK_TEST}(?: *(?:&&|\|\||,) *${AWK_TEST})* *)?(?:\{ *print(?:[ ,]*${AWK_VALUE})*[ ;]*\} *)?$`,
);

function readOperands(call: Call, options: Options): void {
  call.read(options.operands);
  // BSD's programs take everything after the first operand for a file.
  const late = options.given.flatMap(({ value, afterOperand }) => (value && afterOperand ? [value] : []));
  call.read(late.filter((arg) => call.locate([arg]).some(({ real }) => kindOf(real) === 'file')));
}

function reader(list: string): Program {
  const table = optionTable(list);
  return (call, args) => {
    const options = call.options(args, table);
    readOperands(call, options);
    // Some take `@name` for a file of more arguments.
    return args.some(({ value }) => /^@./.test(value)) ? 'unknown' : 'reads';
  };
}

/** For programs whose second operand is their output. */
function filter(table: typeof UNIQ): Program {
  return (call, args) => {
    const { operands } = call.options(args, table, true);
    call.read(operands.slice(0, 1));
    call.write(operands.slice(1));
    if (operands.some(({ kind }) => kind === 'open')) return 'unknown';
    return operands.length > 1 ? 'writes' : 'reads';
  };
}

export const TEXT_PROGRAMS: Record<string, Program> = {
  ...Object.fromEntries(Object.entries(READERS).map(([name, list]) => [name, reader(list)])),
  uniq: filter(UNIQ),
  // It has no bundles: `-ps` is one option.
  xxd: (call, args) => (args.some(({ value }) => /^-.\D/.test(value)) ? 'unknown' : filter(XXD)(call, args)),
  sort(call, args) {
    const options = call.options(args, SORT);
    readOperands(call, options);
    call.write(options.values('-o', '--output'));
    return options.has('-o', '--output') ? 'writes' : 'reads';
  },
  diff(call, args) {
    const options = call.options(args, DIFF);
    call.readAll(options.operands);
    // In a folder it follows links, wherever they lead.
    return call.part.readsTrees.length > 0 && !options.has('--no-dereference') ? 'unknown' : 'reads';
  },
  jq(call, args) {
    const [program, ...files] = call.options(args, JQ).operands;
    call.read(files);
    const reachesOut = /(?<![.\w])(env|import|include|modulemeta|get_search_list)\b|\$\s*ENV|\$\s*#|\.\.env/;
    return program?.kind === 'literal' && !program.unsteady && !reachesOut.test(program.value) ? 'reads' : 'unknown';
  },
  awk(call, args) {
    const [program, ...files] = call.options(args, AWK, true).operands;
    call.read(files);
    if (program && /system|\||getline/.test(program.value)) call.part.needsExactRule = true;
    const plain = program?.kind === 'literal' && program.value.length < 200 && PLAIN_AWK.test(program.value);
    return plain && !files.some(({ value }) => /^-.|=/.test(value)) ? 'reads' : 'unknown';
  },
};
