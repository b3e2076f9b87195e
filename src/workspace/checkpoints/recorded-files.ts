import type { Touch, Version } from '../../store/checkpoints';
import type { Editor } from '../editor';
import { encode, type TextFile } from '../encoding';
import type { FileWatch } from '../file-watch';
import { LiveFiles } from '../live-files';
import type { Paths } from '../paths';
import type { Contents } from './contents';
import { announceWrite } from './other-writers';
import { FILE_MODE, isSame } from './versions';

export async function storeText(contents: Contents, file: TextFile | undefined): Promise<Version> {
  return file ? contents.put(await encode(file), FILE_MODE | (file.format.mode ?? 0o644)) : null;
}

/** Reports each write. The version before it includes unsaved typing, which the write saves but did not make. */
export class RecordedFiles extends LiveFiles {
  constructor(
    editor: Editor,
    paths: Paths,
    private readonly contents: Contents,
    private readonly watch: FileWatch,
    private readonly onTouch: (touch: Touch) => void,
  ) {
    super(editor, paths);
  }

  override write(path: string, file: TextFile, expected: string | null): Promise<void> {
    return this.recording(path, () => super.write(path, file, expected));
  }

  override remove(path: string, expected: string | null): Promise<void> {
    return this.recording(path, () => super.remove(path, expected));
  }

  private async recording(path: string, change: () => Promise<void>): Promise<void> {
    const before = await storeText(this.contents, await this.read(path));
    announceWrite(path, 'before');
    await this.watch.ascribe(change, [path]);
    announceWrite(path, 'after');
    const after = await storeText(this.contents, await this.read(path));
    if (!isSame(before, after)) this.onTouch({ path, before, after });
  }
}
