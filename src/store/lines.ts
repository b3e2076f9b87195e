import fs from 'node:fs';
import readline from 'node:readline';

/** A file's lines from byte `start` on, read in pieces so that a large one holds nothing else up. */
export async function* linesOf(file: string, start = 0): AsyncGenerator<string> {
  const input = fs.createReadStream(file, { start });
  try {
    yield* readline.createInterface({ input, crlfDelay: Infinity });
  } finally {
    input.destroy();
  }
}
