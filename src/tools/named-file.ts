import type { ResolvedPath } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';

/** The file that a call names: as written if that is staged or on disk, else however the disk composes its accents. */
export function namedFile({ paths, staged }: Workspace, given: string): ResolvedPath {
  const exact = paths.resolve(given);
  return staged.affecting(exact.real) ? exact : paths.resolveAsRead(given);
}
