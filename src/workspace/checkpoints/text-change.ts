import type { Version } from '../../store/checkpoints';
import type { Change } from '../change-set';
import type { TextFile } from '../encoding';
import { isSavedAlike } from '../encoding';
import type { BytesOf } from './contents';
import { isBehindLink } from './on-disk';
import type { Reversal } from './reversal';
import type { VersionedFiles } from './versioned-files';
import { isLink } from './versions';

/** A reversal as the review can hold it. It cannot hold a link, or a change of encoding or of the run bit alone. */
export async function asTextChange(
  files: VersionedFiles,
  { path, from, to }: Reversal,
  bytesOf: BytesOf,
): Promise<Change | undefined> {
  if (isLink(from) || isLink(to) || isBehindLink(path)) return undefined;
  const textOf = async (version: Version): Promise<TextFile | undefined> =>
    version === null ? undefined : files.textOf(path, version, bytesOf);
  const [now, then] = await Promise.all([textOf(from), textOf(to)]).catch(() => []);
  if (now?.text === then?.text || (now && then && !isSavedAlike(now.format, then.format))) return undefined;
  return { path, base: now?.text ?? null, proposed: then?.text ?? null, format: (then ?? now)!.format };
}
