import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { readRecord, writeRecord } from '../../store/record';

/** The shape of VS Code's SecretStorage. */
export interface SecretStore {
  get(name: string): PromiseLike<string | undefined>;
  store(name: string, value: string): PromiseLike<void>;
  delete(name: string): PromiseLike<void>;
}

/** For a host without secret storage. The ending makes each a secret file to the permission rules too. */
export function secretFiles(redlineHome: string): SecretStore {
  const fileOf = (name: string): string => path.join(redlineHome, 'secrets', `${name}.key`);
  return {
    get: (name) => Promise.resolve(readRecord(fileOf(name), z.object({ value: z.string() }))?.value),
    store: (name, value) => Promise.resolve(writeRecord(fileOf(name), { value })),
    delete: (name) => fs.promises.rm(fileOf(name), { force: true }),
  };
}
