import { execFile } from 'node:child_process';
import path from 'node:path';
import { realPath } from '../../../workspace/paths';
import { namedPath, tabUris } from '../documents';
import { importPattern, SCRIPT_NAME } from './typescript';

const MAX_DEPENDENTS = 30;
const SEARCH_MS = 1000;

/** For scripts: the nearest files that import them, also through an index file, and the scripts in tabs. */
export async function dependentsOf(
  files: string[],
  roots: string[],
  ripgrep: () => Promise<string>,
): Promise<string[]> {
  const scripts = files.filter((file) => SCRIPT_NAME.test(file));
  if (scripts.length === 0 || roots.length === 0) return [];
  const importers = async (modules: string[]): Promise<string[]> => {
    if (modules.length === 0) return [];
    const filters = ['--glob=*.{ts,tsx,mts,cts,js,jsx,mjs,cjs}', '--glob=!node_modules', '--max-filesize=1M'];
    const args = ['--no-config', '--no-require-git', '-l0', ...filters, '-e', importPattern(modules), '--', ...roots];
    const program = await ripgrep();
    // A search that fails or is cut short still gives what it found.
    const names = await new Promise<string>((resolve) =>
      execFile(program, args, { timeout: SEARCH_MS }, (_, found) => resolve(found)),
    );
    return names.split('\0').slice(0, -1);
  };
  const distance = (file: string): number => path.relative(scripts[0]!, file).split(path.sep).length;
  const nearestFirst = (found: string[]): string[] =>
    found.sort((a, b) => distance(a) - distance(b) || a.localeCompare(b));
  const direct = await importers(scripts).catch(() => []);
  const indirect = await importers(direct.filter((file) => path.parse(file).name === 'index')).catch(() => []);
  const inTabs = tabUris()
    .flatMap((uri) => namedPath(uri) ?? [])
    .filter((file) => SCRIPT_NAME.test(file));
  const all = new Set([...nearestFirst(direct), ...nearestFirst(indirect), ...inTabs.map((file) => realPath(file))]);
  return [...all].filter((file) => !files.includes(file)).slice(0, MAX_DEPENDENTS);
}
