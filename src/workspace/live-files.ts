import { breathe } from '../store/breathe';
import { assertWritable, MAX_FILE_BYTES, readBytes, removeFile, writeBytes } from './disk';
import type { Editor, OpenDocument } from './editor';
import { decode, encode, PLAIN_FORMAT, type TextFile } from './encoding';
import { isUntitled, type Paths } from './paths';
import type { WriteLocks } from './write-locks';

export interface Safeguards {
  locks: WriteLocks;
  /** Whether a folder was there, empty, before the agent put a file in it. Such a one outlasts that file. */
  wasEmpty: (folder: string) => boolean;
}

/** Files as the user sees them: the unsaved buffer, else the disk. */
export class LiveFiles {
  constructor(
    private readonly editor: Editor,
    private readonly paths: Paths,
    /** Absent where files are only read. */
    private readonly safeguards?: Safeguards,
  ) {}

  unsavedPaths(): string[] {
    return this.editor.unsavedPaths();
  }

  async read(path: string): Promise<TextFile | undefined> {
    // All work on many files comes through here.
    await breathe();
    const saved = await this.readSaved(path);
    const document = this.editor.document(path);
    if (!document || !(document.dirty || isUntitled(path))) return saved;
    return { text: document.text, format: saved?.format ?? PLAIN_FORMAT };
  }

  /** Throws what `write` would, so that nobody is asked to review an edit that cannot apply. */
  async check(path: string, file: TextFile): Promise<void> {
    await this.assertNotMisread(path);
    // Such a file could not be read again, to show the change or to take it back.
    if (file.text.length > MAX_FILE_BYTES || (await encode(file)).length > MAX_FILE_BYTES)
      throw new Error(
        `${this.paths.label(path)} would be larger than ${MAX_FILE_BYTES / 2 ** 20} MB, the limit for a file.`,
      );
    if (!isUntitled(path)) assertWritable(path);
    else if (!this.editor.document(path)) throw new Error(`${path} is not open in the editor.`);
  }

  /** Refuses unless the file still holds `expected`. */
  write(path: string, file: TextFile, expected: string | null, movedFrom?: string): Promise<void> {
    return this.ifUnchanged(path, expected, () => this.changing({ path, movedFrom }, () => this.store(path, file)));
  }

  remove(path: string, expected: string | null): Promise<void> {
    return this.ifUnchanged(path, expected, () => this.changing({ path }, () => this.erase(path)));
  }

  /** Whether a folder stays when its last file goes. */
  readonly keepsFolder = (folder: string): boolean =>
    this.paths.roots.includes(folder) || !this.paths.inWorkspace(folder) || Boolean(this.safeguards?.wasEmpty(folder));

  /** Surrounds each write, while nobody else may make one. */
  protected changing(_file: { path: string; movedFrom?: string }, change: () => Promise<void>): Promise<void> {
    return change();
  }

  /** The buffer of a file opened in the wrong encoding has already lost characters, and saving it would too. */
  private async assertNotMisread(path: string): Promise<void> {
    if (!this.editor.document(path)?.dirty) return;
    const [opened, saved] = [this.editor.encoding(path), (await this.readSaved(path))?.format.encoding];
    if (!opened || !saved || opened.replace('bom', '') === saved) return;
    throw new Error(
      `${this.paths.label(path)} has unsaved changes in an editor that opened it as ${opened}, but the file is not ` +
        `${opened} (it reads as ${saved}), so saving it there would destroy characters. The user can copy their ` +
        'typing, revert the file, and use "Reopen with Encoding".',
    );
  }

  private async ifUnchanged(path: string, expected: string | null, change: () => Promise<void>): Promise<void> {
    const attempt = async (): Promise<void> => {
      const text = (await this.read(path))?.text ?? null;
      if (text !== expected) throw new Error(`${this.paths.label(path)} changed just now. Look at it again.`);
      await change();
    };
    await (this.safeguards?.locks.holding(path, attempt) ?? attempt());
  }

  private async store(path: string, file: TextFile): Promise<void> {
    await this.check(path, file);
    const document = this.editor.document(path);
    if (document && isUntitled(path)) return this.editor.replace(path, file.text);
    if (document && onlyUses(document.lineEnd, file.text) && (await this.savesFaithfully(path, document))) {
      return this.editor.replace(path, file.text);
    }
    if (document?.dirty) {
      throw new Error(
        `${this.paths.label(path)} has unsaved changes, and saving it from the editor would alter other bytes ` +
          '(mixed line ends, or another encoding). Save or revert it first.',
      );
    }
    await writeBytes(path, await encode(file), file.format.mode);
  }

  private async erase(path: string): Promise<void> {
    if (isUntitled(path)) throw new Error(`${path} is not a file; close its tab instead.`);
    // A dirty tab would bring the file back. Its text was in the review, and stays in the log.
    if (this.editor.document(path)?.dirty) await this.editor.save(path);
    await removeFile(path, this.keepsFolder);
  }

  /** Saves those of `paths` that are unsaved, unless that would alter bytes that the user did not touch. */
  async saveUnsaved(isWanted: (path: string) => boolean): Promise<void> {
    for (const path of this.editor.unsavedPaths().filter(isWanted)) {
      const document = this.editor.document(path);
      if (document && (await this.savesFaithfully(path, document))) await this.editor.save(path);
    }
  }

  private async readSaved(path: string): Promise<TextFile | undefined> {
    const saved = isUntitled(path) ? undefined : await readBytes(path);
    if (!saved) return undefined;
    const { text, format } = await decode(saved.bytes, this.editor.encoding(path));
    return { text, format: { ...format, mode: saved.mode } };
  }

  /** The editor evens out line ends and replaces bytes that it cannot decode, and a save would make that permanent. */
  private async savesFaithfully(path: string, document: OpenDocument): Promise<boolean> {
    const saved = await this.readSaved(path);
    if (!saved) return document.dirty && !isUntitled(path);
    if (!document.dirty) return document.text === saved.text;
    const sameEncoding = this.editor.encoding(path)?.replace('bom', '') === saved.format.encoding;
    return sameEncoding && (onlyUses('\n', saved.text) || onlyUses('\r\n', saved.text));
  }
}

function onlyUses(lineEnd: OpenDocument['lineEnd'], text: string): boolean {
  return !(lineEnd === '\n' ? /\r/ : /\r(?!\n)|(?<!\r)\n/).test(text);
}
