import type { Word, WordPart } from 'unbash';
import type { Findings } from './findings';
import { expandBraces, expandGlob, isGlob, MAX_MATCHES, quote, unquote, unquotedOnly } from './glob';
import type { Scope } from './scope';

/** One argument, as the program would get it. */
export interface Arg {
  /**
   * - `literal`: `value` is exact.
   * - `output`: one word that gives nothing away, such as the quoted output of a command that is judged as well.
   * - `pipe`: the name of a process substitution.
   * - `open`: any number of any words.
   */
  kind: 'literal' | 'output' | 'pipe' | 'open';
  /** Without quotes. What only running would tell stays as it was written. */
  value: string;
  /** The word that it came from, shared by all that one word expands to. */
  source: { text: string };
  /** A file's name decided that it is an option, or the locale decides its place among other matches. */
  unsteady?: boolean;
}

interface Surroundings {
  scope: Scope;
  found: Findings;
}

interface Pattern {
  kind: Arg['kind'];
  text: string;
}

const CHARACTERS_PER_WORD = 16;
/** Output that bash neither splits nor globs, and that no program takes for an option. */
const PLAIN_OUTPUT = /^[^-\s*?[\\][^\s*?[\\]*$/;
const PUBLIC_VARIABLES = new Set(['?', '#', '$', 'USER', 'SHELL', 'PATH', 'OSTYPE', 'LANG', 'RANDOM']);

export function literal(value: string): Arg {
  return { kind: 'literal', value, source: { text: value } };
}

/** Expands a word where bash neither splits nor globs, as on the right of an assignment. */
export function expandWhole(word: Pick<Word, 'text' | 'parts'>, scope: Scope, found: Findings): Arg {
  const { kind, text } = patternOf(word, { scope, found }, true);
  const value = withHome(text, word.text, found.paths.home);
  const known = value !== undefined && !unquotedOnly(value).includes(':~');
  return { kind: known ? kind : 'open', value: unquote(value ?? text), source: word };
}

/** Expands braces, the tilde, known variables and globs. */
export function expandWord(word: Word, scope: Scope, found: Findings): Arg[] {
  const { home } = found.paths;
  const hasRoom = found.spend(1);
  const [only, more] = word.parts ?? [];
  const names = hasRoom && only && !more ? outputOf(only, { scope, found })?.split(/[ \n]+/) : undefined;
  if (names?.every((name) => PLAIN_OUTPUT.test(name)))
    return names.map((value) => ({ kind: 'literal', value, source: word }));
  const { kind, text } = patternOf(word, { scope: hasRoom ? scope : { ...scope, variables: new Map() }, found }, false);
  if (!hasRoom) return [{ kind: 'open', value: unquote(withHome(text, word.text, home) ?? text), source: word }];
  const patterns = expandBraces(text);
  found.spend(Math.floor(((patterns?.length ?? 1) * text.length) / CHARACTERS_PER_WORD));
  // Braces come first in bash, so `$a{b,c}` names the variables `ab` and `ac`.
  if (!patterns || (patterns[0] !== text && /\$\w+\{/.test(word.text))) {
    found.unclear('It has a brace expansion that is too large or too intricate to follow.');
    return [{ kind: 'open', value: unquote(text), source: word }];
  }
  return patterns.flatMap((braced): Arg[] => {
    const pattern = withHome(braced, word.text, home);
    const plain: Arg = { kind, value: unquote(pattern ?? braced), source: word };
    if (pattern === undefined || (pattern === '' && patterns.length > 1)) return [{ ...plain, kind: 'open' }];
    if (!isGlob(pattern)) return [plain];
    const matches = kind === 'literal' && found.spend(1) ? matchesOf(pattern, scope, found) : undefined;
    if (!matches) return [{ ...plain, kind: 'open' }];
    if (matches.length === 0) return [plain];
    return matches.map((value) => ({ ...plain, value, unsteady: matches.length > 1 || value.startsWith('-') }));
  });
}

function matchesOf(pattern: string, { directories }: Scope, found: Findings): string[] | undefined {
  const [directory] = pattern.startsWith('/') ? ['/'] : directories.length === 1 ? directories : [];
  const result = directory === undefined ? undefined : expandGlob(pattern, directory);
  for (const folder of result?.folders ?? []) found.globbed.add(folder);
  found.spend(result ? result.folders.length + result.matches.length : MAX_MATCHES);
  return result?.matches;
}

/** Gives `undefined` for the tildes that are not the user's own home folder, or not plainly so. */
function withHome(pattern: string, written: string, home: string): string | undefined {
  if (!pattern.includes('~')) return pattern;
  if (/^~(\/|$)/.test(written)) return quote(home) + pattern.slice(1);
  return /^(\w+\+?=(.*:)?)?~/s.test(unquotedOnly(pattern)) ? undefined : pattern;
}

function patternOf(word: Pick<Word, 'text' | 'parts'>, around: Surroundings, whole: boolean): Pattern {
  return word.parts ? join(word.parts.map((part) => piece(part, around, whole))) : unquotedPiece(word.text);
}

function join(pieces: Pattern[]): Pattern {
  const kinds = new Set(pieces.map(({ kind }) => kind));
  const unusable = kinds.has('open') || (kinds.has('pipe') && pieces.length > 1);
  const kind = unusable ? 'open' : kinds.has('pipe') ? 'pipe' : kinds.has('output') ? 'output' : 'literal';
  return { kind, text: pieces.map(({ text }) => text).join('') };
}

function unquotedPiece(text: string): Pattern {
  return { kind: 'literal', text: text.replace(/\\(.)/gs, (pair, next) => (next === '\n' ? '' : pair)) };
}

function piece(part: WordPart, around: Surroundings, whole: boolean): Pattern {
  const unknown = (kind: Arg['kind']): Pattern => ({ kind, text: quote(part.text) });
  const exact = (value: string): Pattern => ({ kind: 'literal', text: quote(value) });
  switch (part.type) {
    case 'Literal':
      return unquotedPiece(part.text);
    case 'SingleQuoted':
      return exact(part.value);
    case 'AnsiCQuoted':
      // Beyond ASCII, an escape may stand for a byte rather than a character.
      return /^[\t\n\r -~]*$/.test(part.value) ? exact(part.value) : unknown('output');
    case 'DoubleQuoted':
      return join(
        part.parts.map((child) => (child.type === 'Literal' ? exact(child.value) : piece(child, around, true))),
      );
    case 'Glob':
    case 'BraceExpansion': {
      if (!part.parts) return unquotedPiece(part.text);
      const { kind, text } = join(part.parts.map((child) => piece(child, around, whole)));
      const plain = kind === 'literal' && !part.text.includes('$');
      return { kind: plain ? kind : 'open', text: part.type === 'Glob' ? `[${text}]` : `{${text}}` };
    }
    case 'SimpleExpansion':
    case 'ParameterExpansion': {
      const name = part.text.replace(/^\$\{(.*)\}$|^\$(.*)$/s, '$1$2');
      const value = valueOf(name, around);
      if (value !== undefined && (whole || /^[^\s*?[\\]+$/.test(value))) return exact(value);
      return unknown(PUBLIC_VARIABLES.has(name) ? 'output' : 'open');
    }
    case 'CommandExpansion': {
      const output = outputOf(part, around);
      if (output && (whole ? !output.startsWith('-') : PLAIN_OUTPUT.test(output))) return exact(output);
      return unknown(whole ? 'output' : 'open');
    }
    case 'ArithmeticExpansion':
      return unknown('output');
    case 'ProcessSubstitution':
      return unknown('pipe');
    default:
      return unknown('open');
  }
}

/** What a substitution stands for, if it holds one listing that has been run in advance. */
function outputOf(part: WordPart, { scope, found }: Surroundings): string | undefined {
  const [statement, more] = (part.type === 'CommandExpansion' && part.script?.commands) || [];
  if (!statement || more || statement.background || !found.spend(1)) return undefined;
  const { command } = statement;
  if (command.type === 'Pipeline' && command.operators.includes('|&')) return undefined;
  const output = found.foresight?.outputOf(command.type === 'Pipeline' ? command.commands : [command], scope, found);
  return output?.includes('\0') ? undefined : output?.replace(/\n+$/, '');
}

function valueOf(name: string, { scope: { variables, directories }, found }: Surroundings): string | undefined {
  if (name === 'HOME') return found.paths.home;
  if (name === 'PWD') return directories.length === 1 ? directories[0] : undefined;
  return variables.get(name);
}

/** The arguments as they were written. */
export function written(args: Arg[]): string {
  const sources = [...new Set(args.map(({ source }) => source))];
  return sources
    .map(({ text }) => text)
    .filter(Boolean)
    .join(' ');
}

/** The arguments as the program would get them. */
export function spoken(args: Arg[]): string {
  return args
    .filter(({ source }) => source.text !== '')
    .map(({ value }) => value)
    .join(' ');
}
