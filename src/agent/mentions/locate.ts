import path from 'node:path';
import type { Paths, ResolvedPath } from '../../workspace/paths';

/** Where a mentioned name may lead, the likeliest first: from the first root, from a root's own name, from any root. */
export function placesOf(name: string, paths: Paths): ResolvedPath[] {
  if (name.includes('\0')) return [];
  const named = paths.roots.filter((root) => name.split('/')[0] === path.basename(root));
  return [paths.folder, ...named.map((root) => path.dirname(root)), ...paths.roots.slice(1)].map((from) =>
    paths.resolveAsRead(name, from),
  );
}
