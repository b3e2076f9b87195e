import fs from 'node:fs';
import path from 'node:path';
import type * as z from 'zod';
import { replaceFile } from './safe-write';

/** A small JSON file of Redline's own. One that is missing or damaged remembers nothing. */
export function readRecord<Value>(file: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(fs.readFileSync(file, 'utf8')));
  } catch {
    return undefined;
  }
}

export function writeRecord(file: string, value: object): void {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  replaceFile(file, Buffer.from(`${JSON.stringify(value, null, 2)}\n`), 0o600);
}
