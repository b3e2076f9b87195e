import { forEachChild, parse } from 'unbash';
import type {
  AndOr,
  Assignment,
  Command,
  For,
  If,
  Redirection,
  Statement,
  SyntaxNode,
  TestCommand,
  Word,
} from 'unbash';
import type { Paths } from '../../workspace/paths';
import { Call, emptyPart } from './call';
import type { CommandFacts, CommandPart } from './facts';
import { orderHazard, syntaxHazard } from './hazards';
import { locate } from './locate';
import { test } from './programs/builtins';
import { addRedirect } from './redirects';
import { afterwards, always, either, isHarmlessSetting, isScriptVariable, withVariable } from './scope';
import type { Outcome, Scope } from './scope';
import { SimpleCommand, type Walker } from './simple';
import { expandWhole, expandWord, literal, written, type Arg, type Surroundings } from './words';

const MAX_LENGTH = 10_000;
/** Past this many parts, loops are no longer followed turn by turn. */
const MAX_UNROLLED_PARTS = 500;
const MAX_SCRIPT_DEPTH = 8;

/** Goes through a command in the order that bash would, and gathers its parts. */
export class Walk implements Walker {
  followsChange = false;
  private readonly parts: CommandPart[] = [];
  private reason: string | undefined;
  /** Folders that globs have looked at since the last part. */
  private readonly globbed = new Set<string>();
  private hasGlob = false;
  private depth = 0;
  private turns = 0;

  constructor(readonly paths: Paths) {}

  facts(text: string, directory: string): CommandFacts {
    if (text.length > MAX_LENGTH) this.unclear('It is over 10,000 characters long.');
    // eslint-disable-next-line no-control-regex
    if (/[\0-\x08\x0b-\x1f\x7f]/.test(text)) this.unclear('It holds control characters.');
    try {
      this.script(text, { directories: [directory], variables: new Map() });
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.unclear('It is nested too deeply.');
    }
    if (this.globbed.size > 0 || this.parts.length === 0) this.add(emptyPart(text));
    const unclear = this.reason ?? orderHazard(this.parts, this.hasGlob);
    return { text, parts: this.parts, ...(unclear && { unclear }) };
  }

  unclear(reason: string): void {
    this.reason ??= reason;
  }

  script(text: string, scope: Scope): Outcome {
    if (this.depth >= MAX_SCRIPT_DEPTH) {
      this.unclear('It is nested too deeply.');
      return always(scope);
    }
    this.depth++;
    const outcome = this.visit(parse(text), scope);
    this.depth--;
    return outcome;
  }

  private visit(node: SyntaxNode, scope: Scope, piped = false): Outcome {
    const hazard = syntaxHazard(node);
    if (hazard) this.unclear(hazard);
    switch (node.type) {
      case 'Script':
        if (node.errors?.[0]) this.unclear(`It is not valid bash: ${node.errors[0].message}.`);
        return this.sequence(node.commands, scope);
      case 'CompoundList':
        return this.sequence(node.commands, scope);
      case 'BraceGroup':
        return this.visit(node.body, scope);
      case 'AndOr':
        return this.chain(node, scope);
      case 'Pipeline': {
        const outcomes = node.commands.map((command, index) => this.visit(command, scope, index > 0));
        return always(outcomes.length === 1 && outcomes[0] ? afterwards(outcomes[0]) : scope);
      }
      case 'Command':
        return this.command(node, scope, piped);
      case 'Redirected':
        this.add(this.redirected(node.redirects.map(redirectText).join(' '), node.redirects, scope));
        return always(either(scope, afterwards(this.visit(node.command, scope))));
      case 'If':
        return this.conditional(node, scope);
      case 'For':
        return this.forLoop(node, scope);
      case 'While':
        return this.repeat(scope, (start) => this.sequence([...node.clause.commands], start), node.body);
      case 'ArithmeticFor':
      case 'Select':
      case 'Function':
        this.children(node, { directories: scope.directories, variables: new Map() });
        return always({ ...scope, variables: new Map() });
      case 'Case': {
        const words = [node.word, ...node.items.flatMap((item) => item.pattern)];
        this.inspect(`case ${node.word.text}`, words, scope);
        return always(
          node.items.reduce((start, { body }) => either(start, afterwards(this.visit(body, start))), scope),
        );
      }
      case 'TestCommand':
        return this.test(node, scope);
      default:
        // A subshell, a substitution or a piece of a word: nothing in it changes this shell.
        this.children(node, scope);
        return always(scope);
    }
  }

  private children(node: SyntaxNode, scope: Scope): void {
    forEachChild(node, (child) => void this.visit(child, scope));
  }

  private sequence(statements: readonly Statement[], scope: Scope): Outcome {
    return statements.reduce((before, { command, background }) => {
      const start = afterwards(before);
      const outcome = this.visit(command, start);
      return background ? always(start) : outcome;
    }, always(scope));
  }

  private chain({ commands, operators }: AndOr, scope: Scope): Outcome {
    return commands.reduce((before, command, index) => {
      const operator = operators[index - 1];
      const { succeeded, failed } = this.visit(command, operator === '||' ? before.failed : before.succeeded);
      return {
        succeeded: operator === '||' ? either(before.succeeded, succeeded) : succeeded,
        failed: operator === '&&' ? either(before.failed, failed) : failed,
      };
    }, always(scope));
  }

  private conditional(node: If, scope: Scope): Outcome {
    const ends: Scope[] = [];
    let untaken = scope;
    for (const branch of [node, ...node.elif]) {
      const { succeeded, failed } = this.visit(branch.clause, untaken);
      ends.push(afterwards(this.visit(branch.then, succeeded)));
      untaken = failed;
    }
    return always(ends.reduce(either, node.else ? afterwards(this.visit(node.else, untaken)) : untaken));
  }

  private forLoop({ name: { value: name }, wordlist, body }: For, scope: Scope): Outcome {
    for (const word of wordlist ?? []) this.visit(word, scope);
    if (!isScriptVariable(name)) this.unclear(`It loops over ${name}, which may steer other programs.`);
    const values = wordlist?.flatMap((word) => expandWord(word, this.around(scope)));
    if (!values?.length || values.some(({ kind }) => kind !== 'literal')) {
      return this.repeat(scope, (start) => always(withVariable(start, name, undefined)), body);
    }
    let current = scope;
    for (const { value } of values) {
      const isLast = ++this.turns > MAX_UNROLLED_PARTS || this.parts.length > MAX_UNROLLED_PARTS;
      const end = afterwards(this.visit(body, withVariable(current, name, isLast ? undefined : value)));
      // The order of a glob's matches is not certain, and `break` can leave at any turn.
      current = either(current, withVariable(end, name, undefined));
      if (!isLast) continue;
      this.unclear('It loops too often to follow.');
      break;
    }
    return always(current);
  }

  /** Follows a loop once and, if that changes the shell, again without what it changed. */
  private repeat(scope: Scope, enter: (start: Scope) => Outcome, body: SyntaxNode): Outcome {
    const entered = afterwards(enter(scope));
    const end = either(either(scope, entered), afterwards(this.visit(body, entered)));
    const moved = end.directories.length !== scope.directories.length;
    if (!moved && end.variables.size === scope.variables.size) return always(scope);
    const widened = { directories: moved ? [] : scope.directories, variables: end.variables };
    if (++this.turns <= MAX_UNROLLED_PARTS) return this.repeat(widened, enter, body);
    this.unclear('It loops too often to follow.');
    return always(widened);
  }

  /** Words that only steer the command still give away what they hold. */
  private inspect(text: string, words: Word[], scope: Scope): void {
    for (const word of words) this.visit(word, scope);
    const reveals = words.some((word) => expandWhole(word, this.around(scope)).kind === 'open');
    if (reveals) this.add({ ...emptyPart(text), effect: 'unknown' });
  }

  private test(node: TestCommand, scope: Scope): Outcome {
    this.children(node, scope);
    const args: Arg[] = [];
    const gather = (child: SyntaxNode): void => {
      if (child.type === 'TestUnary') {
        args.push(literal(child.operator), expandWhole(child.operand, this.around(scope)));
        if (child.operator === '-v') this.unclear('With `-v`, text can become a command.');
      } else if (child.type === 'TestBinary') {
        const sides = [child.left, child.right].map((word) => expandWhole(word, this.around(scope)));
        args.push(...sides.toSpliced(1, 0, literal(child.operator)));
        const isArithmetic = /^-(eq|ne|lt|le|gt|ge)$/.test(child.operator);
        if (isArithmetic && sides.some(({ value }) => !/^(\d+|\$[?#])$/.test(value))) {
          this.unclear('It compares text as arithmetic, which can run a command.');
        }
      } else forEachChild(child, gather);
    };
    gather(node.expression);
    const call = new Call(emptyPart(`[[ ${written(args)} ]]`), scope.directories, this.paths);
    test(call, args);
    this.add({ ...call.part, effect: call.doubtful ? 'unknown' : 'reads' });
    return always(scope);
  }

  private command(node: Command, scope: Scope, piped: boolean): Outcome {
    const words = node.name ? [node.name, ...node.args] : [];
    const assignments = node.prefix.filter((item) => item.type === 'Assignment');
    for (const word of words) this.visit(word, scope);
    let assigned = scope;
    let harmless = true;
    for (const assignment of assignments) {
      const { name } = assignment;
      this.visit(assignment, assigned);
      const value = this.assignedValue(assignment, assigned);
      const isOwn = !node.name && isScriptVariable(name);
      harmless &&= isOwn || isHarmlessSetting(name, value);
      if (
        /^(IFS|HOME|PWD|CDPATH|GLOBIGNORE|PS4|BASH_\w+|ENV|RANDOM|OPTIND|SRANDOM|HISTCMD)$/.test(name) &&
        !(name === 'IFS' && node.name?.value === 'read')
      ) {
        this.unclear(`It sets ${name}, which changes what the shell makes of later words.`);
      }
      assigned = withVariable(assigned, name, isOwn ? value : undefined);
    }
    const redirects = node.redirects;
    const settings = assignments.map(({ text }) => text).join(' ');
    const part = this.redirected(
      settings || redirects.map(redirectText).join(' '),
      redirects,
      node.name ? scope : assigned,
    );
    if (!node.name) {
      this.add(harmless ? part : { ...part, effect: 'unknown' });
      return always(assigned);
    }
    const args = words.flatMap((word): Arg[] => {
      if (word.type === 'Word') return expandWord(word, this.around(scope));
      const value = this.assignedValue(word, scope);
      return [
        {
          kind: value === undefined ? 'open' : 'literal',
          value: value === undefined ? word.text : `${word.name}=${value}`,
          source: word,
        },
      ];
    });
    part.spellings = [`${settings} ${written(args)}`.trim()];
    const text = redirects
      .map((each) => (each.type === 'HereDoc' ? each.body.text : each.type === 'HereString' ? each.target?.value : ''))
      .join('\n');
    const command = new SimpleCommand(this, part, {
      piped: piped && redirects.every(({ operator }) => !operator.startsWith('<')),
      text,
    });
    const outcome = command.run(args, scope, harmless ? '' : settings);
    this.add(part);
    // A redirection that fails keeps the command from running.
    return redirects.length > 0 ? { ...outcome, failed: either(scope, outcome.failed) } : outcome;
  }

  private assignedValue({ value, append, index }: Assignment, scope: Scope): string | undefined {
    if (value.type !== 'Word' || append || index) return undefined;
    const arg = expandWhole(value, this.around(scope));
    return arg.kind === 'literal' ? arg.value : undefined;
  }

  private redirected(text: string, redirects: readonly Redirection[], scope: Scope): CommandPart {
    const call = new Call(emptyPart(text), scope.directories, this.paths);
    for (const redirect of redirects) {
      this.visit(redirect, scope);
      addRedirect(call, redirect, this.around(scope));
    }
    if (call.doubtful) call.part.effect = 'unknown';
    return call.part;
  }

  private around(scope: Scope): Surroundings {
    return {
      scope,
      home: this.paths.home,
      onUnclear: (reason) => this.unclear(reason),
      onList: (folder) => {
        this.hasGlob = true;
        this.globbed.add(folder);
      },
    };
  }

  private add(part: CommandPart): void {
    for (const folder of this.globbed) part.lists.push(locate(folder, '/'));
    this.globbed.clear();
    part.spellings = [...new Set([part.text, ...part.spellings])];
    this.followsChange ||= part.effect !== 'reads';
    this.parts.push(part);
  }
}

function redirectText(redirect: Redirection): string {
  const target = redirect.type === 'HereDoc' ? redirect.delimiter : redirect.target;
  return `${redirect.operator} ${target?.text ?? ''}`;
}
