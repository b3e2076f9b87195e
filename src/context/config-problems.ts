import { findNodeAtLocation, parseTree, type JSONPath } from 'jsonc-parser';
import { JSON_OPTIONS } from './settings/file';
import { readText } from './text-file';

/** An `error` disables what it is about. A `warning` is about a part that has no effect. */
export interface ConfigProblem {
  level: 'error' | 'warning';
  file: string;
  line?: number;
  cause: string;
}

/** The line of a value in a JSON file, or of the nearest one around it that exists. */
export async function jsonLine(file: string, at: JSONPath): Promise<number> {
  const text = (await readText(file).catch(() => undefined)) ?? '';
  const tree = parseTree(text, [], JSON_OPTIONS);
  const nodes = at.map((_, index) => tree && findNodeAtLocation(tree, at.slice(0, index + 1)));
  return text.slice(0, nodes.findLast(Boolean)?.offset ?? 0).split('\n').length;
}

export function fieldLine(text: string, key: string): number {
  return text.split('\n').findIndex((line) => line.split(':', 1)[0]?.trimEnd() === key) + 1 || 1;
}
