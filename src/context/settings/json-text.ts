// Changes to a JSON file that keep its comments, its other keys and its indentation.
import { applyEdits, modify, type JSONPath } from 'jsonc-parser';
import { readDecoded } from '../../workspace/disk';
import { PLAIN_FORMAT, type TextFile } from '../../workspace/encoding';

/** A file that is not there starts as an empty object. */
export async function readJsonText(file: string): Promise<TextFile> {
  return (await readDecoded(file)) ?? { text: '{}\n', format: PLAIN_FORMAT };
}

/** `undefined` removes the key. */
export function withValue(text: string, keys: JSONPath, value: unknown): string {
  const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: /^ +/m.exec(text)?.[0].length ?? 2 };
  return applyEdits(text, modify(text, keys, value, { formattingOptions }));
}
