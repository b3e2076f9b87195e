// Signs that a command's parts, each judged alone, are not the whole story.
import path from 'node:path';
import type { SyntaxNode } from 'unbash';
import { isInside } from '../../workspace/paths';
import type { CommandPart } from './facts';

const EVALUATES = 'It does arithmetic on variables, or expands one in a way that can run a command.';

/** Bash evaluates a variable's text when it meets its name in arithmetic, and that text can hold a substitution. */
export function syntaxHazard(node: SyntaxNode): string | undefined {
  switch (node.type) {
    case 'ArithmeticExpansion':
      return /^\$\(\([\d\s+*/%()<>=!-]*\)\)$/.test(node.text) ? undefined : EVALUATES;
    case 'ArithmeticCommand':
    case 'ArithmeticFor':
      return EVALUATES;
    case 'Assignment':
      return node.index || /\[/.test(node.value.type === 'ArrayValue' ? node.text : '') ? EVALUATES : undefined;
    case 'ParameterExpansion': {
      const { prefix, index, operation } = node;
      const plainOperation =
        !operation ||
        ['Remove', 'Replace', 'CaseModification'].includes(operation.type) ||
        (operation.type === 'Default' && !operation.operator.includes('=')) ||
        (operation.type === 'Slice' && /^\$\{\w+:[\d :-]+\}$/.test(node.text));
      return plainOperation && prefix !== '!' && /^([@*]|\d*)$/.test(index?.text ?? '') ? undefined : EVALUATES;
    }
    case 'CommandExpansion':
    case 'ProcessSubstitution':
      return node.script && !node.text.startsWith('${') ? undefined : 'It has a substitution that cannot be followed.';
    case 'ExtendedGlob':
      return 'It has an extended glob.';
    case 'Function':
      return 'It defines a function, which can stand in for any program.';
    case 'Coproc':
    case 'Select':
      return 'It uses `coproc` or `select`.';
    default:
      return undefined;
  }
}

/** Paths and globs were resolved against the disk as it is now, which the command itself may change. */
export function orderHazard(parts: CommandPart[], hasGlob: boolean): string | undefined {
  const changed = parts.flatMap((part) => [...part.writes, ...part.redirects]);
  if (hasGlob && changed.some(({ named }) => path.basename(named).startsWith('-'))) {
    return 'It names a file like an option, and has a glob that could match it.';
  }
  // A folder that is moved or copied brings its links along, and a link that is moved may point somewhere new.
  for (const mover of parts) {
    const carriesLinks = mover.readsTrees.length > 0 || mover.reads.some(({ named, real }) => named !== real);
    const arrivals = carriesLinks
      ? mover.writes.filter((written) => !mover.removes.some((gone) => gone.named === written.named))
      : [];
    if (arrivals.length === 0) continue;
    const used = parts
      .filter((part) => part !== mover)
      .flatMap((part) => [...part.reads, ...part.readsTrees, ...part.writes, ...part.redirects]);
    const isLater = parts.indexOf(mover) < parts.length - 1;
    if (isLater && arrivals.some((arrival) => used.some(({ real }) => isInside(arrival.real, real)))) {
      return 'It uses paths in a folder that it moves or copies first, so where they lead is not known yet.';
    }
  }
  return undefined;
}
