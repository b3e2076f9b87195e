import path from 'node:path';
import picomatch from 'picomatch';
import { isInside, withSlashes } from '../../workspace/paths';

/** Whether a rule's `paths` cover a file under one of these folders. A glob that names a folder covers what is in it. */
export function matcherFor(globs: string[], bases: string[]): (file: string) => boolean {
  const plain = globs.flatMap(apart).map(asMeant);
  const covering = (list: string[]): string[] =>
    list.flatMap((glob) => (glob.endsWith('*') ? glob : [glob, `${glob}/**`]));
  const wanted = plain.filter((glob) => !glob.startsWith('!'));
  const unwanted = plain.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const matches = picomatch(wanted.length > 0 ? covering(wanted) : '**', {
    dot: true,
    ignore: covering(unwanted.filter(Boolean)),
  });
  return (file) => bases.some((base) => isInside(base, file) && matches(withSlashes(path.relative(base, file))));
}

/** Several globs in one entry, as YAML makes of lines without dashes. A name with a space in it stays whole. */
function apart(entry: string): string[] {
  const pieces = entry.replace(/\s+#.*/, '').split(/[\s,]+(?![^{]*\})/);
  return pieces.filter((piece) => piece.includes('*')).length > 1 ? pieces.filter(Boolean) : [entry];
}

/** A glob that matches nothing loses its rule without a sound, so the ways that people write them are all taken. */
function asMeant(written: string): string {
  // Beside a slash, a backslash is an escape.
  const slashed = written.includes('/') ? written : written.replaceAll('\\', '/');
  const glob = slashed
    .replace(/\s+#.*/, '')
    .replace(/\{[^{}]*\}/g, (choices) => choices.replace(/,\s+/g, ','))
    // A folder such as `(shop)`, which web frameworks use, is no group.
    .replace(/(?<=^|\/)\(([^()|/]+)\)/g, '\\($1\\)')
    .replace(/^(!?)\.?\//, '$1')
    .replace(/\/$/, '');
  return glob || '**';
}
