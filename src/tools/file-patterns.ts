import path from 'node:path';
import picomatch from 'picomatch';
import { withSlashes, type Paths } from '../workspace/paths';

/** Tests a file inside the folder that the pattern starts in. */
export type FileTest = (folder: string, file: string) => boolean;

/** Frameworks name folders `(shop)` and `[...slug]`, so brackets also stand for themselves. Accents match however composed. */
export function globTest(given: string): FileTest {
  const glob = given.normalize();
  const literalBrackets = glob.replace(/(?<!\\)[()[\]]/g, '\\$&');
  const isMatch = picomatch([glob, literalBrackets], { dot: true, nonegate: true });
  return (folder, file) =>
    isMatch(withSlashes(file.slice(folder.length + (folder.endsWith(path.sep) ? 0 : 1))).normalize());
}

/** A pattern without a slash fits a name at any depth, and one that ends in a slash fits all that the folder holds. */
function spelledOut(pattern: string): string {
  if (pattern.endsWith('/')) return `${pattern}**`;
  return pattern.includes('/') ? pattern : `**/${pattern}`;
}

/** Parts a pattern into the folders that it names outright, and the rest. */
export function splitPattern(pattern: string): { start: string; glob: string } {
  const whole = spelledOut(pattern);
  const start = /^([^*?[{\\|]*\/)?/.exec(whole)![0];
  return { start, glob: whole.slice(start.length) };
}

/** A line break in a name must not look like the start of another result. */
export function listedName(paths: Paths, file: string): string {
  const label = paths.label(file);
  return /[\r\n]/.test(label) ? JSON.stringify(label) : label;
}
