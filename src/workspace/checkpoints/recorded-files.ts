import type { Touch, Version } from '../../store/checkpoints';
import { emptyFolderAbove } from '../disk';
import type { Editor } from '../editor';
import { encode, type TextFile } from '../encoding';
import type { FileWatch } from '../file-watch';
import { LiveFiles, type Safeguards } from '../live-files';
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
    safeguards: Safeguards,
    private readonly contents: Contents,
    private readonly watch: FileWatch,
    private readonly onTouch: (touch: Touch) => void,
  ) {
    super(editor, paths, safeguards);
  }

  protected override async changing(
    { path, movedFrom }: Pick<Touch, 'path' | 'movedFrom'>,
    change: () => Promise<void>,
  ): Promise<void> {
    const before = await storeText(this.contents, await this.read(path));
    const emptyFolder = before === null ? emptyFolderAbove(path) : undefined;
    announceWrite(path, 'before');
    await this.watch.ascribe(change, [path]);
    announceWrite(path, 'after');
    const after = await storeText(this.contents, await this.read(path));
    if (!isSame(before, after)) this.onTouch({ path, before, after, movedFrom, emptyFolder });
  }
}
