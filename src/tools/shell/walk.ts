import { forEachChild, parse, type AndOr, type For, type If, type Statement, type SyntaxNode } from 'unbash';
import type { Paths } from '../../workspace/paths';
import { emptyPart } from './call';
import { simpleCommand } from './command';
import { addCase, addTest } from './conditions';
import type { CommandFacts } from './facts';
import { Findings } from './findings';
import type { Foresight } from './foresight';
import { syntaxHazard, textHazard } from './hazards';
import type { Pipe } from './invocation';
import { redirectedPart } from './redirects';
import { afterwards, always, either, isScriptVariable, withVariable, type Outcome, type Scope } from './scope';
import { expandWord } from './words';

const MAX_LENGTH = 10_000;
const MAX_SCRIPT_DEPTH = 8;
const TOO_DEEP = 'It is nested too deeply.';

export function walkCommand(text: string, directory: string, paths: Paths, foresight?: Foresight): CommandFacts {
  const found = new Findings(paths, foresight);
  if (text.length > MAX_LENGTH) found.unclear('It is over 10,000 characters long.');
  try {
    new Walk(found).script(text, { directories: [directory], variables: new Map() });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    found.unclear(TOO_DEEP);
  }
  if (!found.isComplete) found.add(emptyPart(text));
  return found.facts(text);
}

/** Goes through a command in the order that bash would. */
class Walk {
  private depth = 0;

  constructor(private readonly found: Findings) {}

  readonly script = (text: string, scope: Scope): Outcome => {
    if (this.depth >= MAX_SCRIPT_DEPTH) {
      this.found.unclear(TOO_DEEP);
      return always(scope);
    }
    const hazard = textHazard(text);
    if (hazard) this.found.unclear(hazard);
    this.depth++;
    const outcome = this.visit(parse(text), scope);
    this.depth--;
    return outcome;
  };

  private visit(node: SyntaxNode, scope: Scope, pipe?: Pipe): Outcome {
    const hazard = syntaxHazard(node);
    if (hazard) this.found.unclear(hazard);
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        return this.sequence(node.commands, scope);
      case 'BraceGroup':
        return this.visit(node.body, scope);
      case 'AndOr':
        return this.chain(node, scope);
      case 'Pipeline': {
        const { found } = this;
        const hasErrors = node.operators.includes('|&');
        const pipeAt = (index: number): Pipe => ({
          text: () => (hasErrors ? undefined : found.foresight?.outputOf(node.commands.slice(0, index), scope, found)),
        });
        const [first, second] = node.commands.map((command, index) =>
          this.visit(command, scope, index > 0 ? pipeAt(index) : undefined),
        );
        return always(first && !second ? afterwards(first) : scope);
      }
      case 'Command': {
        // In `a=1 b=$(cat $a)`, the substitution already sees the new value.
        const assigned = node.prefix.flatMap((item) => (item.type === 'Assignment' ? [item.name] : []));
        const isAlone = assigned.length === 1 && node.redirects.length === 0;
        this.children(node, isAlone ? scope : assigned.reduce((rest, name) => withVariable(rest, name), scope));
        return simpleCommand(node, scope, pipe, this.found, this.script);
      }
      case 'Redirected':
        for (const redirect of node.redirects) this.visit(redirect, scope);
        this.found.add(redirectedPart(node.redirects, scope, this.found));
        return always(either(scope, afterwards(this.visit(node.command, scope))));
      case 'If':
        return this.conditional(node, scope);
      case 'For':
        return this.forLoop(node, scope);
      case 'While':
        return this.repeat(scope, (start) => afterwards(this.visit(node.clause, start)), node.body);
      case 'Case': {
        this.visit(node.word, scope);
        let end = scope;
        for (const { pattern, body } of node.items) {
          for (const word of pattern) this.visit(word, end);
          end = either(end, afterwards(this.visit(body, end)));
        }
        addCase(node, end, this.found);
        return always(end);
      }
      case 'TestCommand':
        this.children(node, scope);
        addTest(node, scope, this.found);
        return always(scope);
      case 'ArithmeticFor':
      case 'Select':
      case 'Function': {
        const unsure = { ...scope, variables: new Map() };
        this.children(node, unsure);
        return always(unsure);
      }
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

  /** Follows the body once for each word, if the words are known. */
  private forLoop({ name: { value: name }, wordlist, body }: For, scope: Scope): Outcome {
    for (const word of wordlist ?? []) this.visit(word, scope);
    if (!isScriptVariable(name)) this.found.unclear(`It loops over ${name}, which may steer other programs.`);
    const words = wordlist?.flatMap((word) => expandWord(word, scope, this.found)) ?? [];
    const unknownTurns = (start: Scope): Outcome => this.repeat(start, (turn) => withVariable(turn, name), body);
    if (words.length === 0 || words.some(({ kind }) => kind !== 'literal')) return unknownTurns(scope);
    const start = withVariable(scope, name);
    for (const { value } of words) {
      const end = either(start, afterwards(this.visit(body, withVariable(start, name, value))));
      // Once one turn leaves something for the next, their order matters, and a glob's order is not certain.
      if (differs(start, end) || !this.found.spend(1)) return unknownTurns(end);
    }
    return always(start);
  }

  /** Follows a loop once and, if that changes the shell, again without what it changed. */
  private repeat(scope: Scope, enter: (start: Scope) => Scope, body: SyntaxNode): Outcome {
    const entered = enter(scope);
    const end = either(either(scope, entered), afterwards(this.visit(body, entered)));
    if (!differs(scope, end)) return always(scope);
    const widened = end.directories.length === scope.directories.length ? end : { ...end, directories: [] };
    return this.found.spend(1) ? this.repeat(widened, enter, body) : always(widened);
  }
}

/** Whether less is known at `end`, which takes in `start` as one of its possibilities. */
function differs(start: Scope, end: Scope): boolean {
  return end.directories.length !== start.directories.length || end.variables.size !== start.variables.size;
}
