// Programs that change the files that they name.
import path from 'node:path';
import type { Call, Program } from '../call';
import { doublesBack, kindOf } from '../locate';
import { optionTable, type Options } from '../options';
import { literal, type Arg } from '../words';

const MKDIR = optionTable('-pv --parents --verbose');
const TOUCH = optionTable('-acm -dt= --no-create');
const RM = optionTable('-dfrRv --force --recursive --dir --verbose');
const RMDIR = optionTable('-v --verbose --ignore-fail-on-non-empty');
const TARGETED = '-fnuvT -t= --force --no-clobber --verbose --no-target-directory --target-directory=';
const MV = optionTable(TARGETED);
const CP = optionTable(`${TARGETED} -aprRP --archive --recursive`);
const TEE = optionTable('-ai --append');
const NONE = optionTable('');

/** Records where `cp` or `mv` puts things, and gives what it takes. */
function transfer(call: Call, options: Options): Arg[] {
  const folders = options.values('-t', '--target-directory');
  const sources = folders.length > 0 ? options.operands : options.operands.slice(0, -1);
  // A lone `-` is a file like any other here.
  call.readAll(sources.map((source) => (source.value === '-' ? literal('./-') : source)));
  for (const target of folders.length > 0 ? folders : options.operands.slice(-1)) {
    if (target.unsteady) call.doubt();
    const kinds = call.locate([target]).map(({ real }) => kindOf(real));
    const exact = options.has('-T', '--no-target-directory');
    if (exact || kinds.length === 0 || kinds.some((kind) => kind !== 'folder')) call.write([target]);
    // What is not there yet may be a folder by the time that this runs.
    const mayBeFolder = kinds.includes('folder') || (kinds.includes(undefined) && call.found.followsChange);
    if (exact || !mayBeFolder) continue;
    const known = sources.filter(({ kind }) => kind === 'literal');
    call.write(known.map(({ value }) => literal(`${target.value}/${path.basename(value)}`)));
  }
  return sources;
}

function changing(table: typeof MKDIR, change: 'write' | 'remove'): Program {
  return (call, args) => {
    call[change](call.options(args, table).operands);
    return 'files';
  };
}

export const FILE_PROGRAMS: Record<string, Program> = {
  mkdir(call, args) {
    const { operands } = call.options(args, MKDIR);
    call.write(operands);
    // With `-p` it also makes the folders that it only passes through.
    return operands.some(({ value }) => doublesBack(value)) ? 'writes' : 'files';
  },
  touch: changing(TOUCH, 'write'),
  rm: changing(RM, 'remove'),
  rmdir: changing(RMDIR, 'remove'),
  unlink: changing(NONE, 'remove'),
  mv(call, args) {
    const options = call.options(args, MV);
    call.remove(transfer(call, options));
    // One open word can stand for both what is moved and where to.
    call.part.removesUnknown ||= options.operands.length === 1 && options.operands[0]?.kind === 'open';
    return 'files';
  },
  cp(call, args) {
    transfer(call, call.options(args, CP));
    // Copying into a folder that exists can overwrite anything in it, and write through its links.
    const merges = call.part.readsTrees.length > 0 && call.part.writes.some(({ real }) => kindOf(real) === 'folder');
    return merges ? 'writes' : 'files';
  },
  tee(call, args) {
    call.part.redirects.push(...call.locate(call.options(args, TEE).operands));
    if (call.doubtful) call.found.unclear('It writes to a place that only running it would name.');
    return 'reads';
  },
};
