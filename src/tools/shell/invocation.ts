import path from 'node:path';
import { Call, type Effect } from './call';
import type { CommandPart } from './facts';
import type { Findings } from './findings';
import { canLocate, doublesBack, kindOf, locate } from './locate';
import { Options, optionTable } from './options';
import { PROGRAMS } from './programs';
import { afterwards, always, type Outcome, type Scope } from './scope';
import { suggestRule, WITH_COMMANDS } from './suggest';
import { literal, spoken, written, type Arg } from './words';
import { RUNNERS, unwrap } from './wrappers';

/** Walks the script that a command is given, as with `sh -c`. */
export type FollowScript = (text: string, scope: Scope) => Outcome;

export interface Pipe {
  /** What comes through it, if that is known. */
  text: () => string | undefined;
}

const SHELLS = new Set(['sh', 'bash', 'dash', 'zsh', 'ksh', 'ash', 'fish']);
const SHELL_OPTIONS = optionTable('-ceilnsuvx -o= --login --norc --noprofile --posix --version');
/** Builtins that assign to variables, and evaluate any subscript in their names. */
const ASSIGNING =
  /^(read|readarray|mapfile|getopts|declare|typeset|local|readonly|export|unset|printf|wait|source|\.)$/;
/** Builtins after which later words may not mean what they say. */
const REDEFINING = /^(alias|hash|enable|shopt|let|declare|typeset|mapfile|readarray|compgen|complete|bind|fc|jobs)$/;
const MAX_WRAPPERS = 20;
const MAX_GUESSED_STARTS = 20;

const FROM_INPUT = 'It gives a shell its commands as input.';
const NOT_PLAIN = 'It runs a command that only running it would name.';

/** Follows the words of one simple command through wrappers and shells to the programs that run. */
export class Invocation {
  private wrappers = 0;

  constructor(
    private readonly part: CommandPart,
    /** Its input: a pipe, or the text of a here-document. */
    private readonly input: { pipe?: Pipe; text: string },
    private readonly found: Findings,
    private readonly follow: FollowScript,
  ) {}

  /** `settings` are the assignments before it, if any of them is not harmless. */
  run(args: Arg[], scope: Scope, settings: string): Outcome {
    let inner = args;
    let inThisShell = true;
    while (++this.wrappers < MAX_WRAPPERS) {
      const { name, trusted } = this.spell(inner);
      const wrapped = trusted ? unwrap(name, inner.slice(1), this.input.pipe?.text) : undefined;
      if (!wrapped?.harmless) break;
      inThisShell &&= /^(command|builtin)$/.test(inner[0]?.value ?? '');
      inner = wrapped.command;
    }
    this.part.text = `${settings} ${written(inner)}`.trim();
    if (settings) this.weaken('unknown');
    const outcome = this.program(inner, scope);
    this.part.suggestedRule = suggestRule(this.part, inner);
    return inThisShell ? outcome : always(scope);
  }

  /** Notes each way to write the command. A program is trusted to be what its name says only in the system's folders. */
  private spell(args: Arg[]): { name: string; trusted: boolean } {
    const given = args[0]?.value ?? '';
    // Some disks ignore case.
    const name = path.posix.basename(given).toLowerCase();
    const rest = args.slice(1);
    this.part.spellings.push(written(args), spoken(args));
    if (name !== given) this.part.spellings.push(`${name} ${written(rest)}`.trim(), `${name} ${spoken(rest)}`.trim());
    if (given.includes('/')) this.part.spellings.push(spoken([literal(path.posix.basename(given)), ...rest]));
    return { name, trusted: args[0]?.kind === 'literal' && [name, `/bin/${name}`, `/usr/bin/${name}`].includes(given) };
  }

  /** Lowers what is known of the part to take in one more thing that it does. */
  private weaken(effect: Effect): void {
    const before = this.part.effect;
    if (effect !== 'reads' && effect !== before) this.part.effect = before === 'reads' ? effect : 'writes';
  }

  private program(args: Arg[], scope: Scope): Outcome {
    const [first, ...rest] = args;
    if (!first) return always(scope);
    const { name, trusted } = this.spell(args);
    if (++this.wrappers > MAX_WRAPPERS) {
      this.weaken('unknown');
      this.found.unclear('It has too many wrappers to follow.');
      return always(scope);
    }
    const naming = args.slice(0, WITH_COMMANDS.has(name) ? 2 : 1);
    if (naming.some(({ kind, unsteady }) => kind !== 'literal' || unsteady)) this.found.unclear(NOT_PLAIN);
    if (!trusted) this.weaken('unknown');
    if (first.value === 'cd' || first.value === 'pushd' || first.value === 'popd') return this.cd(name, rest, scope);
    if (name === 'command' && /^-[vV]$/.test(rest[0]?.value ?? '')) return this.known('which', rest.slice(1), scope);
    return this.runner(name, rest, scope) ?? this.known(name, rest, scope);
  }

  private known(name: string, args: Arg[], scope: Scope): Outcome {
    const call = new Call(this.part, scope.directories, this.found);
    call.piped = this.input.pipe !== undefined;
    const effect = PROGRAMS.get(name)?.(call, args) ?? 'unknown';
    this.weaken(effect);
    if (call.doubtful || call.commands.length > 0) this.weaken('unknown');
    for (const command of call.commands) this.program(command.args, childScope(scope, command.elsewhere));
    if (this.part.effect === 'reads') return always(scope);
    if (/^(source|\.)$/.test(name) && isInput(args[0])) this.found.unclear(FROM_INPUT);
    const assigns = ASSIGNING.test(name);
    const hidesCode =
      (assigns || name === 'test' || name === '[') && args.some(({ value }) => /^[^[]*\[.*[$`]/s.test(value));
    if (hidesCode || REDEFINING.test(name)) this.found.unclear(`With \`${name}\`, text can become a command.`);
    return always(assigns ? { ...scope, variables: new Map() } : scope);
  }

  /** Handles a program whose job is to run other commands. Gives `undefined` for any other. */
  private runner(name: string, args: Arg[], scope: Scope): Outcome | undefined {
    const wrapped = unwrap(name, args);
    if (!wrapped && !SHELLS.has(name) && !RUNNERS.has(name) && name !== 'eval' && name !== 'trap') return undefined;
    this.weaken('unknown');
    this.part.needsExactRule ||= name !== 'npx';
    const operands = args[0]?.value === '--' ? args.slice(1) : args;
    if (name === 'eval') return always(afterwards(this.script(operands, scope)));
    if (name === 'trap') this.script(operands.slice(0, 1), childScope(scope, true));
    else if (SHELLS.has(name)) this.shell(args, childScope(scope));
    else if (!wrapped?.understood) this.guess(name, args, childScope(scope, true));
    else if (name === 'watch') this.script(wrapped.command, childScope(scope));
    else this.program(wrapped.command, childScope(scope, wrapped.elsewhere));
    return always(scope);
  }

  private script(args: Arg[], scope: Scope): Outcome {
    if (args.some(({ kind }) => kind !== 'literal')) this.found.unclear(NOT_PLAIN);
    return this.follow(spoken(args), scope);
  }

  private shell(args: Arg[], scope: Scope): void {
    const options = new Options(args, SHELL_OPTIONS, true);
    const [first] = options.operands;
    if (!options.understood || first?.value.startsWith('+')) this.guess('sh', args, scope);
    else if (options.has('-c')) this.script(options.operands.slice(0, 1), scope);
    else if (options.has('-s') || isInput(first)) {
      if (!options.has('--version')) this.found.unclear(FROM_INPUT);
      this.follow(this.input.text, scope);
    }
  }

  /** For deny rules, takes each word as the possible start of a command, or as a script. */
  private guess(name: string, args: Arg[], scope: Scope): void {
    this.found.unclear(`It is not certain what \`${name}\` would run.`);
    for (const [index, { value }] of args.slice(0, MAX_GUESSED_STARTS).entries()) {
      if (/\s/.test(value)) this.follow(value, scope);
      else if (!value.startsWith('-')) this.spell(args.slice(index));
    }
  }

  private cd(name: string, args: Arg[], scope: Scope): Outcome {
    const [target = literal(this.found.paths.home), ...extra] = args[0]?.value === '--' ? args.slice(1) : args;
    const { kind, value } = target;
    const plain = kind === 'literal' && extra.length === 0 && canLocate(value) && !/^([-+]|$)/.test(value);
    const starts = value.startsWith('/') ? ['/'] : scope.directories;
    if (name !== 'cd') this.weaken('unknown');
    if (!plain || starts.length === 0 || (name !== 'cd' && args.length === 0) || name === 'popd') {
      this.weaken('unknown');
      return always({ ...scope, directories: [] });
    }
    // Bash takes `..` off the path as written, and follows links first only if that leads nowhere.
    const directories = starts.flatMap((start) => [path.resolve(start, value), locate(value, start).named]);
    const moved = { ...scope, directories: [...new Set(directories)] };
    const outside = moved.directories.map((folder) => locate(folder, '/'));
    this.part.lists.push(...outside.filter(({ real }) => !this.found.paths.inWorkspace(real)));
    const certain = !this.found.followsChange && !doublesBack(value) && directories.every(canEnter);
    return { succeeded: moved, failed: certain ? moved : scope };
  }
}

function isInput(script: Arg | undefined): boolean {
  return !script || script.kind === 'pipe' || /^(-$|\/(dev|proc)\/)/.test(script.value);
}

/** Only a folder that can be searched gives up its own `.`. */
function canEnter(folder: string): boolean {
  return kindOf(`${folder}/.`) === 'folder';
}

/** Another process has none of the shell's own variables. */
function childScope({ directories }: Scope, elsewhere = false): Scope {
  return { directories: elsewhere ? [] : directories, variables: new Map() };
}
