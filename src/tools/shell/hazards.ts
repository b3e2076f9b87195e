// Signs that a command's parts, each judged alone, are not the whole story.
import path from 'node:path';
import type { SyntaxNode } from 'unbash';
import { isInside, type ResolvedPath } from '../../workspace/paths';
import type { CommandPart } from './facts';

const EVALUATES = 'It does arithmetic on variables, or expands one in a way that can run a command.';

/** What the parser may read differently from bash, which for one joins continued lines before it looks for tokens. */
export function textHazard(text: string): string | undefined {
  if (/[^\P{Cc}\t\n]/u.test(text)) return 'It holds control characters.';
  return /(\$[\w{]*|[<>(])\\\n/.test(text) ? 'It continues a line in the middle of an expansion.' : undefined;
}

/** Bash evaluates a variable's text when it meets its name in arithmetic, and that text can hold a substitution. */
export function syntaxHazard(node: SyntaxNode): string | undefined {
  switch (node.type) {
    case 'Script':
      return node.errors?.[0] && `It is not valid bash: ${node.errors[0].message}.`;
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
    case 'Word':
    case 'Literal':
      return !('parts' in node && node.parts) && node.text.includes('$[') ? EVALUATES : undefined;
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
  const carriers = parts.filter(
    (part) => part.writes.length > 0 && (part.readsTrees.length > 0 || part.reads.some(isLink)),
  );
  const removed = parts.flatMap((part) => part.removes.map((file) => ({ file, part })));
  const isUnsettled = (part: CommandPart): boolean =>
    carriers.some((carrier) => carrier !== part && usesArrival(part, carrier)) ||
    [...part.reads, ...part.readsTrees, ...part.writes, ...part.redirects]
      .filter(isLink)
      .some(({ named }) => removed.some((gone) => gone.part !== part && isInside(gone.file.named, named)));
  return parts.some(isUnsettled)
    ? 'It moves, copies or removes what may be a link, and uses that path too.'
    : undefined;
}

function isLink({ named, real }: ResolvedPath): boolean {
  return named !== real;
}

/** A folder that is moved or copied brings its links along, and a link that is moved may point somewhere new. */
function usesArrival(part: CommandPart, carrier: CommandPart): boolean {
  // Making the folder to move something into is no use of what arrives.
  const written = part.text.startsWith('mkdir ')
    ? part.writes.map(({ real }) => path.dirname(real))
    : part.writes.map(({ real }) => real);
  const used = [...[...part.reads, ...part.readsTrees, ...part.redirects].map(({ real }) => real), ...written];
  const arrivals = carrier.writes.filter((file) => !carrier.removes.includes(file));
  return arrivals.some(({ real }) => used.some((file) => isInside(real, file)));
}
