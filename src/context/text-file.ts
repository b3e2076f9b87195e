import { readDecoded, statOf } from '../workspace/disk';

const MAX_BYTES = 4 * 2 ** 20;

/** A text of the configuration, from disk only, with plain line ends. Absent if there is no such regular file. */
export async function readText(file: string): Promise<string | undefined> {
  const stats = statOf(file);
  if (stats?.isFile() && stats.size > MAX_BYTES) throw new Error('It is larger than 4 MB.');
  const saved = stats?.isFile() ? await readDecoded(file) : undefined;
  if (!saved) return undefined;
  const { text, format } = saved;
  if (format.binary) throw new Error('It is not text, or is UTF-16 without a byte order mark.');
  return text.replace(/\r\n?/g, '\n');
}
