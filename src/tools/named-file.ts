import type { ResolvedPath } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';

/** The file that a call names: as written if that is staged or on disk, else however the disk composes its accents. */
export function namedFile({ paths, staged }: Workspace, given: string, from?: string): ResolvedPath {
  const exact = paths.resolve(given, from);
  return staged.affecting(exact.real) ? exact : paths.resolveAsRead(given, from);
}
