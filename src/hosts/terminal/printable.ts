import { stripVTControlCharacters } from 'node:util';

/** Text from a model or a file must not drive the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/(?![\n\t])\p{Cc}/gu, '');
}
