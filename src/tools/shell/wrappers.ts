// Programs that run another command.
import { Options, optionTable, type OptionTable } from './options';
import { isHarmlessAssignment } from './programs/builtins';
import { spoken, type Arg } from './words';

interface Wrapper {
  options: OptionTable;
  /** The options with which the command does just what it would do alone. Without this list it never does. */
  harmlessWith?: string[];
  /** How many operands stand before the command. */
  skips?: number;
  takesAssignments?: boolean;
  /** The options that move the command to another folder. */
  movesWith?: string[];
}

export interface Unwrapped {
  command: Arg[];
  harmless: boolean;
  elsewhere: boolean;
  /** False when the command may start at another word. */
  understood: boolean;
}

function harmless(list: string, more: Partial<Wrapper> = {}): Wrapper {
  const options = optionTable(list);
  return { options, harmlessWith: [...options.keys()], ...more };
}

function opaque(list: string, more: Partial<Wrapper> = {}): Wrapper {
  return { options: optionTable(list), ...more };
}

const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    timeout: harmless('-v -ks= --foreground --preserve-status --kill-after= --signal= --verbose', { skips: 1 }),
    time: opaque('-apv -fo= --verbose --format= --output=', { harmlessWith: ['-p', '-v', '--verbose'] }),
    nice: harmless('-# -n= --adjustment='),
    nohup: harmless(''),
    stdbuf: harmless('-ioe= --input= --output= --error='),
    command: harmless('-p'),
    builtin: harmless(''),
    env: opaque('-0iv -uC= --ignore-environment --unset= --chdir=', {
      harmlessWith: [],
      takesAssignments: true,
      movesWith: ['-C', '--chdir'],
    }),
    xargs: opaque('-0prtx -adEILnPs= -i? --null --no-run-if-empty --max-args= --max-procs= --delimiter= --replace?', {
      harmlessWith: ['-0', '-r', '-n', '--null', '--no-run-if-empty', '--max-args'],
    }),
    sudo: opaque('-AbEHknPS -Dgpu= --user= --group= --preserve-env? --non-interactive --chdir=', {
      takesAssignments: true,
      movesWith: ['-D', '--chdir'],
    }),
    doas: opaque('-n -u='),
    exec: opaque('-cl -a='),
    setsid: opaque('-cfw --fork --wait'),
    ionice: opaque('-t -cn='),
    flock: opaque('-nosux -wE=', { skips: 1 }),
    taskset: opaque('-ac', { skips: 1 }),
    chrt: opaque('-bfior', { skips: 1 }),
    watch: opaque('-bcegtx -n= -d? --interval='),
    busybox: opaque(''),
    caffeinate: opaque('-dimsu -t='),
    strace: opaque('-cf -eos='),
    npx: opaque('-y --yes --no-install'),
  }),
);

/** Programs that run commands in ways that are not followed here. */
export const RUNNERS = new Set(
  'su runuser script parallel chroot unshare nsenter ltrace setpriv prlimit sg systemd-run xvfb-run'.split(' '),
);

/** Stands for the arguments that `xargs` adds. */
const FROM_INPUT: Arg = { kind: 'open', value: '', source: { text: '' } };

/** These take each added word for a file, so it does not matter how `xargs` shares the words out among its runs. */
const TAKES_FILES = /^(wc|cat|head|tail|ls|du|stat|file|(md5|sha\d*)sum|grep(?!.* -(\w*[rR]|-rec)))( |$)/s;

/** What `xargs` adds to a command, given a way to learn its input. */
function addedTo(command: Arg[], options: Options, input?: () => string | undefined): Arg[] {
  const text = TAKES_FILES.test(spoken(command)) ? input?.() : undefined;
  const isExact = options.has('-0', '--null');
  if (text === undefined || (!isExact && /['"\\\0]|[^\S \n]/.test(text))) return [FROM_INPUT];
  const names = text.split(isExact ? '\0' : /[ \n]/).filter(Boolean);
  if (names.some((name) => name.startsWith('-'))) return [FROM_INPUT];
  return names.map((value) => ({ ...FROM_INPUT, kind: 'literal', value }));
}

export function unwrap(name: string, args: Arg[], input?: () => string | undefined): Unwrapped | undefined {
  const wrapper = WRAPPERS.get(name);
  if (!wrapper) return undefined;
  const options = new Options(args, wrapper.options, true);
  const skipped = options.operands.slice(0, wrapper.skips ?? 0);
  let command = options.operands.slice(skipped.length);
  const count = wrapper.takesAssignments ? command.findIndex(({ value }) => !value.includes('=')) : 0;
  const assignments = command.splice(0, count < 0 ? command.length : count);
  const steady = skipped.every(({ kind, unsteady }) => kind === 'literal' && !unsteady);
  const understood = options.understood && steady && !command[0]?.value.startsWith('-');
  if (name === 'xargs' && command.length > 0) {
    const marks = ['{}', ...options.values('-I', '-i', '--replace').map(({ value }) => value)];
    const isFilled = ({ value }: Arg): boolean => marks.some((mark) => value.includes(mark));
    command = [
      ...command.map((arg): Arg => (isFilled(arg) ? { ...arg, kind: 'open' } : arg)),
      ...addedTo(command, options, input),
    ];
  }
  const { harmlessWith } = wrapper;
  const plain = harmlessWith !== undefined && options.given.every((option) => harmlessWith.includes(option.name));
  return {
    command,
    understood,
    harmless: plain && understood && command.length > 0 && assignments.every(isHarmlessAssignment),
    elsewhere: options.has(...(wrapper.movesWith ?? [])),
  };
}
