import type { Rule } from '../../context/settings/rules';
import { restriction, type Concern } from './concern';
import type { Policy } from './policy';
import { matchesWords } from './wildcard';

/** One command with literal words. Anything else could join, nest, expand or redirect. */
const SIMPLE = /^[\p{L}\p{N} _.,:/\\'"=+*?~-]+$/u;
const SEPARATORS = /[;|&(){}\r\n]/;
const ALSO_IN_STRINGS = /[;|&(){}\r\n='"‘-„]/;
const ALIASES: Record<string, string> = {
  'remove-item': 'rm ri del erase rd rmdir',
  'move-item': 'mv mi move',
  'copy-item': 'cp cpi copy',
  'get-content': 'cat gc type',
  'invoke-webrequest': 'iwr curl wget',
  'invoke-restmethod': 'irm',
  'invoke-expression': 'iex',
  'start-process': 'saps start',
  'stop-process': 'spps kill',
};

/** Redline does not parse PowerShell, so nothing counts as harmless and only a rule or a person lets it run. */
export function powerShellConcerns(command: string, { rules, mode }: Policy): (Concern | undefined)[] {
  const text = command.trim();
  const spellings = spellingsOf(text.toLowerCase());
  const restricts = ({ specifier }: Rule): boolean =>
    !specifier || spellings.some((spelling) => matchesWords(specifier.toLowerCase(), spelling));
  const restricted = restriction((verdict) =>
    // What may not run in bash, such as `git push`, may not run here instead.
    [...rules.for(verdict, 'PowerShell'), ...rules.for(verdict, 'Bash').filter((rule) => rule.specifier)].find(
      restricts,
    ),
  );
  const allows = ({ specifier }: Rule): boolean => {
    if (!specifier) return mode !== 'auto';
    const [pattern, given] = [specifier.toLowerCase(), text.toLowerCase()];
    return pattern === given || (SIMPLE.test(text) && matchesWords(pattern, given));
  };
  if (mode !== 'plan' && rules.for('allow', 'PowerShell').some(allows)) return [restricted];
  const rule = mode === 'plan' || text.includes('*') ? undefined : `PowerShell(${text})`;
  return [restricted, { weight: 'guarded', reason: 'No rule allows this PowerShell command.', rule }];
}

/** Each piece that could be a command: as written, by its program's bare name, and by the cmdlet behind an alias. */
function spellingsOf(text: string): string[] {
  const plain = text.replace(/`\r?\n/g, ' ').replaceAll('`', '');
  const pieces = [SEPARATORS, ALSO_IN_STRINGS].flatMap((separators) => plain.split(separators));
  const spelled = [...new Set(pieces)].flatMap((piece) => {
    const words = piece
      .replace(/['"‘-„]/g, '')
      .trim()
      .split(/\s+/);
    const [first = '', ...rest] = words[0] === '.' || words[0] === 'return' ? words.slice(1) : words;
    const program = first
      .split(/[\\/]/)
      .at(-1)!
      .replace(/\.(exe|cmd|bat)$/, '');
    const cmdlet = Object.keys(ALIASES).filter((name) => ALIASES[name]!.split(' ').includes(program));
    return [first, program, ...cmdlet].map((name) => [name, ...rest].join(' '));
  });
  return [text, ...spelled];
}
