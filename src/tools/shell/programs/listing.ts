// Programs that show names, sizes and facts about the machine, but no file's content.
import type { Program } from '../call';
import { optionTable } from '../options';
import { literal } from '../words';

const LISTERS: Record<string, string> = {
  ls: `-1aAbBcCdfFgGhHiklmnNopqQrRsStuUvxX --all --almost-all --human-readable --recursive --reverse --directory --color?
    --classify --group-directories-first --sort= --time-style= --full-time --ignore= --hide=`,
  du: '-abchkmsSx -d= --max-depth= --summarize --human-readable --apparent-size --total --all --exclude=',
  df: '-ahHiklPT --human-readable',
  stat: '-Lt -c= --format= --printf= --dereference',
  readlink: '-efmn',
  realpath: '-emqs',
};

/** Programs whose operands are only text, with their options. */
const TEXT_ONLY: Record<string, string> = {
  basename: '-az -s=',
  dirname: '-z',
  seq: '-w -sf=',
  tr: '-cCdst',
  sleep: '',
  which: '-as',
  type: '-afpPt',
  id: '-gGnru',
  whoami: '',
  uname: '-aimnoprsv',
  nproc: '--all',
  arch: '',
  uptime: '-ps',
  pwd: '-LP',
};

const TREE = optionTable(`-aCdDfFghinpqrstuv -ILPo= --dirsfirst --noreport --gitignore --prune --du --charset=
  --filelimit=`);
const DATE = optionTable('-uR -I? --utc --iso-8601? --rfc-3339= --rfc-email --date= -d=');
const HOSTNAME = optionTable('-s');

function lister(list: string): Program {
  const table = optionTable(list);
  return (call, args) => {
    const { operands } = call.options(args, table);
    call.list(operands.length > 0 ? operands : [literal('.')]);
    return 'reads';
  };
}

function textOnly(list: string): Program {
  const table = optionTable(list);
  return (call, args) => (call.options(args, table).operands.some(({ kind }) => kind === 'open') ? 'unknown' : 'reads');
}

export const LISTING_PROGRAMS: Record<string, Program> = {
  ...Object.fromEntries(Object.entries(LISTERS).map(([name, list]) => [name, lister(list)])),
  ...Object.fromEntries(Object.entries(TEXT_ONLY).map(([name, list]) => [name, textOnly(list)])),
  tree(call, args) {
    const options = call.options(args, TREE);
    call.list(options.operands.length > 0 ? options.operands : [literal('.')]);
    call.write(options.values('-o'));
    // Unlike getopt, tree reads on in a bundle after an option that takes a value.
    if (args.some(({ value }) => /^-\w*[ILP]\d*[^\d]/.test(value))) call.doubt();
    return options.has('-o') ? 'writes' : 'reads';
  },
  // An operand that is not a format sets the clock.
  date: (call, args) =>
    call.options(args, DATE).operands.every(({ kind, value }) => kind === 'literal' && value.startsWith('+'))
      ? 'reads'
      : 'unknown',
  hostname: (call, args) => (call.options(args, HOSTNAME).operands.length === 0 ? 'reads' : 'unknown'),
};
