// Turns the syntax of one simple command into a part. The walk has been through its substitutions already.
import type { Assignment, Command, CommandArgument } from 'unbash';
import type { Findings } from './findings';
import { Invocation, type FollowScript, type Pipe } from './invocation';
import { inputText, redirectedPart } from './redirects';
import { always, either, isHarmlessSetting, isScriptVariable, withVariable, type Outcome, type Scope } from './scope';
import { expandWhole, expandWord, written, type Arg } from './words';

/** Variables that change what later words mean, or whose value bash evaluates. */
const STEERING = /^(IFS|HOME|PWD|CDPATH|GLOBIGNORE|PS4|BASH_\w+|ENV|S?RANDOM|OPTIND|HISTCMD|SECONDS)$/;
const MAX_VALUE_LENGTH = 4096;

export function simpleCommand(
  node: Command,
  scope: Scope,
  pipe: Pipe | undefined,
  found: Findings,
  follow: FollowScript,
): Outcome {
  const { name, redirects } = node;
  const assignments = node.prefix.filter((item) => item.type === 'Assignment');
  const settings = assignments.map(({ text }) => text).join(' ');
  const { assigned, harmless } = assign(assignments, name?.value, scope, found);
  if (!name) {
    const part = redirectedPart(redirects, assigned, found, settings);
    found.add(harmless ? part : { ...part, effect: 'unknown' });
    return always(assigned);
  }
  const args = [name, ...node.args].flatMap((word) => expandArgument(word, scope, found));
  const part = redirectedPart(redirects, scope, found, `${settings} ${written(args)}`.trim());
  const input = {
    pipe: redirects.some(({ operator }) => operator.startsWith('<')) ? undefined : pipe,
    text: inputText(redirects),
  };
  const outcome = new Invocation(part, input, found, follow).run(args, scope, harmless ? '' : settings);
  found.add(part);
  // A redirection that fails keeps the command from running.
  return redirects.length > 0 ? { ...outcome, failed: either(scope, outcome.failed) } : outcome;
}

function assign(
  assignments: Assignment[],
  program: string | undefined,
  scope: Scope,
  found: Findings,
): { assigned: Scope; harmless: boolean } {
  let assigned = scope;
  let harmless = true;
  for (const assignment of assignments) {
    const { name } = assignment;
    const value = assignedValue(assignment, assigned, found);
    const isOwn = program === undefined && isScriptVariable(name);
    harmless &&= isOwn || isHarmlessSetting(name, value);
    if (STEERING.test(name) && !(name === 'IFS' && program === 'read')) {
      found.unclear(`It sets ${name}, which changes what the shell makes of later words.`);
    }
    assigned = withVariable(assigned, name, isOwn ? value : undefined);
  }
  return { assigned, harmless };
}

function assignedValue({ value, append, index }: Assignment, scope: Scope, found: Findings): string | undefined {
  if (value.type !== 'Word' || append || index) return undefined;
  const arg = expandWhole(value, scope, found);
  return arg.kind === 'literal' && arg.value.length <= MAX_VALUE_LENGTH ? arg.value : undefined;
}

function expandArgument(word: CommandArgument, scope: Scope, found: Findings): Arg[] {
  if (word.type === 'Word') return expandWord(word, scope, found);
  const value = assignedValue(word, scope, found);
  if (value === undefined) return [{ kind: 'open', value: word.text, source: word }];
  return [{ kind: 'literal', value: `${word.name}=${value}`, source: word }];
}
