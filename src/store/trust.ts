import { createHash } from 'node:crypto';
import path from 'node:path';
import * as z from 'zod';
import { readRecord, writeRecord } from './record';

const schema = z.object({ approved: z.array(z.string()) });

export function fingerprint(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}

/** The parts of one folder's configuration that the user has looked at and approved, each by its fingerprint. */
export class TrustStore {
  readonly file: string;

  constructor(
    redlineHome: string,
    private readonly folder: string,
  ) {
    this.file = path.join(redlineHome, 'trust', `${fingerprint(folder)}.json`);
  }

  approved(): Set<string> {
    return new Set(readRecord(this.file, schema)?.approved);
  }

  approve(fingerprints: string[]): void {
    writeRecord(this.file, { folder: this.folder, approved: [...new Set([...this.approved(), ...fingerprints])] });
  }
}
