import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import type { Version } from '../../store/checkpoints';
import { statOf } from '../disk';
import type { ShadowGit } from './shadow-git';
import { idOf, versionOf } from './versions';

/** Gives the bytes of a version that was loaded, and throws if they are lost. */
export type BytesOf = (version: string) => Buffer;

/** The bytes of every recorded version, as git blobs. Git itself is needed only for those that a scan packed. */
export class Contents {
  constructor(readonly git: ShadowGit) {}

  put(bytes: Uint8Array, mode: number): string {
    const blob = Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]);
    const id = createHash('sha1').update(blob).digest('hex');
    if (statOf(this.fileOf(id))?.size) {
      // Pruning spares what is fresh, since no log may name it yet.
      fs.utimesSync(this.fileOf(id), new Date(), new Date());
    } else {
      const draft = path.join(this.git.subfolder('objects', id.slice(0, 2)), `tmp_${randomUUID()}`);
      fs.writeFileSync(draft, deflateSync(blob, { level: 1 }), { mode: 0o600 });
      fs.renameSync(draft, this.fileOf(id));
    }
    return versionOf(mode, id);
  }

  /** Loads several at once, since git takes longer to start than to answer. */
  async load(versions: Version[]): Promise<BytesOf> {
    const ids = new Set(versions.flatMap((version) => (version === null ? [] : idOf(version))));
    const packed = await this.unpack([...ids].filter((id) => !statOf(this.fileOf(id))?.size)).catch(() => undefined);
    return (version) => packed?.get(idOf(version)) ?? this.readLoose(idOf(version));
  }

  private readLoose(id: string): Buffer {
    if (!statOf(this.fileOf(id))?.size) throw new Error(`Its checkpoint cannot be read from ${this.git.folder}.`);
    const blob = inflateSync(fs.readFileSync(this.fileOf(id)));
    return blob.subarray(blob.indexOf(0) + 1);
  }

  private async unpack(ids: string[]): Promise<Map<string, Buffer>> {
    const found = new Map<string, Buffer>();
    if (ids.length === 0) return found;
    const output = await this.git.run(['cat-file', '--batch'], { input: `${ids.join('\n')}\n` });
    let position = 0;
    for (const id of ids) {
      const start = output.indexOf('\n', position) + 1;
      const size = /^\w+ blob (\d+)/.exec(output.toString('latin1', position, start))?.[1];
      if (size !== undefined) found.set(id, output.subarray(start, start + Number(size)));
      position = size === undefined ? start : start + Number(size) + 1;
    }
    return found;
  }

  private fileOf(id: string): string {
    return path.join(this.git.folder, 'objects', id.slice(0, 2), id.slice(2));
  }
}
