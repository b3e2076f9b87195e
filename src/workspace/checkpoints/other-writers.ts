import fs from 'node:fs';
import { dirname } from 'node:path';
import type { Touch, Version } from '../../store/checkpoints';
import type { Editor, WriteListener } from '../editor';
import type { Contents } from './contents';
import { entryAt, isStored, storeFromDisk } from './on-disk';
import { isSame } from './versions';

interface Mark {
  moment: 'before' | 'after';
  commandRan: boolean;
  version: Version;
}

const listeners = new Set<WriteListener>();

/** Tells every running command's watch, in any conversation of this process, that this write is not its doing. */
export const announceWrite: WriteListener = (file, moment) => {
  for (const listener of listeners) listener(file, moment);
};

/** Hears of what the user writes through the editor, and of every edit in this process, until what this gives is called. */
export function onWrite(editor: Editor, listener: WriteListener): () => void {
  listeners.add(listener);
  const stopListening = editor.onUserWrite?.(listener);
  return () => {
    listeners.delete(listener);
    stopListening?.();
  };
}

/** What the user, or a review, writes while a command runs. */
export class OtherWriters {
  private readonly marks = new Map<string, Mark[]>();
  readonly stop: () => void;
  private commandRuns = false;

  constructor(
    private readonly contents: Contents,
    private readonly editor: Editor,
  ) {
    this.stop = onWrite(editor, this.mark);
  }

  commandStarts(): void {
    this.commandRuns = true;
  }

  /** The parts of a change between two scans that were the command's. */
  without(touch: Touch): Touch[] {
    const { path } = touch;
    // The editor may tell of a save only after the scan has seen it.
    if (this.isBeingSaved(path)) this.mark(path, 'after');
    if (!this.marks.has(path)) return this.inMarkedFolder(path) ? [] : [touch];
    this.mark(path, 'before');
    return this.marks.get(path)!.flatMap(({ moment, commandRan, version: after }, index, marks) => {
      const previous = marks[index - 1];
      const before = previous ? previous.version : touch.before;
      const byCommand = commandRan && moment === 'before' && previous?.moment !== 'before';
      return byCommand && !isSame(before, after) && isStored(before) && isStored(after) ? { path, before, after } : [];
    });
  }

  private readonly mark: WriteListener = (file, moment) => {
    const mark = { moment, commandRan: this.commandRuns, version: storeFromDisk(this.contents, file) };
    this.marks.set(file, [...(this.marks.get(file) ?? []), mark]);
  };

  private isBeingSaved(file: string): boolean {
    const document = this.editor.document(file);
    return !!document?.dirty && !!entryAt(file)?.isFile() && fs.readFileSync(file, 'utf8') === document.text;
  }

  private inMarkedFolder(file: string): boolean {
    const folder = dirname(file);
    return this.marks.size > 0 && folder !== file && (this.marks.has(folder) || this.inMarkedFolder(folder));
  }
}
