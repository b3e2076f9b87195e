import { figure } from './figures';

/** "1 file", "3 files". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${figure(count)} ${count === 1 ? singular : plural}`;
}

/** "a, b and 3 more". */
export function listed(names: string[], most = 5, separator = ', '): string {
  const rest = names.length - most;
  return names.slice(0, most).join(separator) + (rest > 0 ? ` and ${figure(rest)} more` : '');
}

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

const TITLE_CHARACTERS = 80;

export function titleFrom(text: string): string {
  return shortened(text.slice(0, 1000).trim().replace(/\s+/g, ' '), TITLE_CHARACTERS);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Characters that draw nothing, pass for a space, or reorder their neighbours. */
const HIDDEN = /((?![\t\n ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}])/u;

/** What can be seen and, at the odd places, the code of each character that cannot. */
export function visibleParts(text: string): string[] {
  const codeOf = (character: string): string => character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0');
  return text.split(HIDDEN).map((part, index) => (index % 2 === 0 ? part : `U+${codeOf(part)}`));
}

/** As part of a regular expression. */
export function escapedForPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
