// A pattern is a word in which a backslash stands before each character that was quoted.
import { namesIn } from '../../workspace/disk';
import { canLocate, kindOf, locate } from './locate';

export const MAX_MATCHES = 2000;
const MAX_FOLDERS = 200;
const MAX_STARS = 4;
const MAX_BRACE_WORDS = 200;

export function quote(text: string): string {
  return text.replace(/[^\w/]/gu, '\\$&');
}

export function unquote(pattern: string): string {
  return pattern.replace(/\\(.)/gs, '$1');
}

/** The pattern with its quoted characters blanked, so that what is left has its special meaning. */
export function unquotedOnly(pattern: string): string {
  return pattern.replace(/\\./gs, '__');
}

export function isGlob(pattern: string): boolean {
  return /[*?]|^[^[]*\[.*\]/s.test(unquotedOnly(pattern));
}

/** Expands lists and ranges of numbers. Gives `undefined` for any other use of braces, and for too many words. */
export function expandBraces(pattern: string): string[] | undefined {
  const bare = unquotedOnly(pattern);
  const group = /^([^{}]*)\{([^{}]+)\}/.exec(bare);
  if (!/^[^{]*\{.*(,|\.\.)/s.test(bare.slice(0, bare.lastIndexOf('}') + 1))) return [pattern];
  if (!group) return undefined;
  const [whole, before = '', inside = ''] = group;
  const range = /^(0|[1-9]\d{0,2})\.\.([1-9]\d{0,2})$/.exec(inside)?.slice(1).map(Number);
  let offset = before.length + 1;
  let choices = inside.split(',').map(({ length }) => pattern.slice(offset, (offset += length + 1) - 1));
  if (range) {
    const [first = 0, last = 0] = range;
    choices = Array.from({ length: last - first + 1 }, (_, step) => String(first + step));
  } else if (choices.length === 1) return undefined;
  const endings = expandBraces(pattern.slice(whole.length));
  if (!endings || choices.length === 0 || choices.length * endings.length > MAX_BRACE_WORDS) return undefined;
  return choices.flatMap((choice) => endings.map((ending) => pattern.slice(0, before.length) + choice + ending));
}

export interface GlobResult {
  matches: string[];
  /** The folders whose names were compared. */
  folders: string[];
}

/** Gives `undefined` for a pattern that is not understood, or that reaches too much. */
export function expandGlob(pattern: string, directory: string): GlobResult | undefined {
  if (!canLocate(unquote(pattern))) return undefined;
  const segments = pattern.split('/');
  const folders: string[] = [];
  let matches = [''];
  for (const [index, segment] of segments.entries()) {
    const slash = index < segments.length - 1 ? '/' : '';
    if (segment.endsWith('\\') && unquotedOnly(segment).endsWith('\\')) return undefined;
    if (!isGlob(segment)) {
      matches = matches.map((start) => start + unquote(segment) + slash);
      continue;
    }
    const matcher = segmentMatcher(segment);
    if (!matcher || folders.length + matches.length > MAX_FOLDERS) return undefined;
    const showsHidden = unquote(segment).startsWith('.');
    matches = matches.flatMap((start) => {
      const folder = locate(start, directory).named;
      folders.push(folder);
      // Before version 5.2, bash lets `.*` match the parent folder.
      return [...namesIn(folder), '..']
        .filter((name) => (showsHidden || !name.startsWith('.')) && matcher.test(name))
        .map((name) => start + name + slash)
        .filter((match) => !slash || kindOf(locate(match, directory).real) === 'folder');
    });
    // A name that is not UTF-8 cannot be looked up again.
    if (matches.length > MAX_MATCHES || matches.some((match) => match.includes('\uFFFD'))) return undefined;
  }
  if (!isGlob(segments.at(-1) ?? '')) matches = matches.filter((match) => kindOf(locate(match, directory).real));
  return { matches: matches.sort(), folders };
}

function segmentMatcher(segment: string): RegExp | undefined {
  const tokens: string[] = segment.match(/\\.|\*+|\[[!^]?(?:[a-z]-[a-z]|[A-Z]-[A-Z]|\d-\d|[\w.])+\]|./gsu) ?? [];
  if (tokens.includes('[') || tokens.filter((token) => token.startsWith('*')).length > MAX_STARS) return undefined;
  const source = tokens.map((token) => {
    if (token.startsWith('*')) return '.*';
    if (token === '?') return '.';
    if (token.startsWith('[')) return token.replace('[!', '[^');
    return unquote(token).replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
  });
  try {
    return new RegExp(`^${source.join('')}$`, 'su');
  } catch {
    return undefined; // A range that runs backwards.
  }
}
