import fs from 'node:fs';
import path from 'node:path';
import type { Version } from '../../store/checkpoints';
import { removeFile, writeBytes } from '../disk';
import type { Editor } from '../editor';
import { decode, isSavedAlike, type TextFile } from '../encoding';
import { LiveFiles, type Safeguards } from '../live-files';
import type { Paths } from '../paths';
import type { BytesOf, Contents } from './contents';
import { entryAt, isBehindLink, storeFromDisk } from './on-disk';
import { announceWrite } from './other-writers';
import { storeText } from './recorded-files';
import { canRun, idOf, isLink, isSame, modeOf } from './versions';

/** Files as the user sees them, taken and put back as versions: bytes, run bit and links included. */
export class VersionedFiles {
  private readonly live: LiveFiles;

  constructor(
    readonly contents: Contents,
    private readonly editor: Editor,
    paths: Paths,
    safeguards: Safeguards,
  ) {
    this.live = new LiveFiles(editor, paths, safeguards);
  }

  async current(file: string): Promise<Version> {
    if (isBehindLink(file)) return null;
    const stats = entryAt(file);
    if (stats?.isSymbolicLink()) return storeFromDisk(this.contents, file);
    if (!stats && !this.editor.document(file)) return null;
    return storeText(this.contents, await this.live.read(file));
  }

  async textOf(file: string, version: string, bytesOf: BytesOf): Promise<TextFile> {
    const { text, format } = await decode(bytesOf(version), this.editor.encoding(file));
    return { text, format: { ...format, mode: modeOf(version) & 0o7777 } };
  }

  /** Refuses unless the file is still at `from`. */
  async replace(file: string, from: Version, to: Version, bytesOf: BytesOf): Promise<void> {
    if (isBehindLink(file)) throw new Error('One of its folders has become a link.');
    if (!isSame(await this.current(file), from)) throw new Error('It changed just now.');
    announceWrite(file, 'before');
    if (to === null) await this.remove(file, from, bytesOf);
    else if (isLink(to)) await this.link(file, from, bytesOf(to), bytesOf);
    else await this.write(file, from, to, bytesOf);
    announceWrite(file, 'after');
  }

  private async remove(file: string, from: Version, bytesOf: BytesOf): Promise<void> {
    if (from === null) return;
    if (!isLink(from)) return this.live.remove(file, (await this.textOf(file, from, bytesOf)).text);
    await removeFile(file, this.live.keepsFolder);
  }

  private async link(file: string, from: Version, target: Buffer, bytesOf: BytesOf): Promise<void> {
    await this.remove(file, from, bytesOf);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.symlinkSync(target, file);
  }

  private async write(file: string, from: Version, to: string, bytesOf: BytesOf): Promise<void> {
    const wanted = await this.textOf(file, to, bytesOf);
    if (isLink(from)) fs.rmSync(file);
    const now = from === null || isLink(from) ? undefined : from;
    const shown = now === undefined ? undefined : await this.textOf(file, now, bytesOf);
    if (shown && !isSavedAlike(shown.format, wanted.format)) {
      // The editor would save the text in the encoding that the file has now.
      if (this.editor.document(file)?.dirty)
        throw new Error('It has unsaved changes, and another encoding than before.');
      await writeBytes(file, bytesOf(to));
    } else if (now === undefined || idOf(now) !== idOf(to)) {
      await this.live.write(file, wanted, shown?.text ?? null);
    }
    if (now === undefined || canRun(now) === canRun(to)) return;
    const mode = modeOf(now) & 0o7666;
    fs.chmodSync(file, canRun(to) ? mode | ((mode & 0o444) >> 2) : mode);
  }
}
