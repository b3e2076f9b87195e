import { readBytes, statOf } from '../workspace/disk';
import { decode } from '../workspace/encoding';

const MAX_BYTES = 4 * 2 ** 20;

/** A text of the configuration, from disk only, with plain line ends. Absent if there is no such regular file. */
export async function readText(file: string): Promise<string | undefined> {
  const stats = statOf(file);
  if (stats?.isFile() && stats.size > MAX_BYTES) throw new Error('It is larger than 4 MB.');
  const saved = stats?.isFile() ? await readBytes(file) : undefined;
  if (!saved) return undefined;
  const { text, format } = await decode(saved.bytes);
  if (format.binary) throw new Error('It is not text, or is UTF-16 without a byte order mark.');
  return text.replace(/\r\n?/g, '\n');
}
