import path from 'node:path';
import type { Touch, Version } from '../../store/checkpoints';
import type { Editor, WriteListener } from '../editor';
import type { Contents } from './contents';
import { isStored, storeFromDisk } from './on-disk';
import { isSame } from './versions';

const listeners = new Set<WriteListener>();

/** Tells every running command's watch, in any conversation of this process, that this write is not its doing. */
export const announceWrite: WriteListener = (file, moment) => {
  for (const listener of listeners) listener(file, moment);
};

/** What the user, or a review, writes while a command runs. */
export class OtherWriters {
  private readonly marks = new Map<string, { byCommand: boolean; version: Version }[]>();
  private readonly stopListening?: () => void;
  private commandRuns = false;

  constructor(
    private readonly contents: Contents,
    editor: Editor,
  ) {
    listeners.add(this.mark);
    this.stopListening = editor.onUserWrite?.(this.mark);
  }

  commandStarts(): void {
    this.commandRuns = true;
  }

  stop(): void {
    listeners.delete(this.mark);
    this.stopListening?.();
  }

  /** The parts of a change between two scans that were the command's. */
  without(touch: Touch): Touch[] {
    const marks = this.marks.get(touch.path);
    if (!marks) return this.inMarkedFolder(touch.path) ? [] : [touch];
    let before = touch.before;
    const now = { byCommand: true, version: storeFromDisk(this.contents, touch.path) };
    return [...marks, now].flatMap(({ byCommand, version: after }) => {
      const step = { path: touch.path, before, after };
      before = after;
      return byCommand && !isSame(step.before, after) && isStored(step.before) && isStored(after) ? step : [];
    });
  }

  private readonly mark: WriteListener = (file, moment) => {
    const byCommand = this.commandRuns && moment === 'before';
    this.marks.set(file, [...(this.marks.get(file) ?? []), { byCommand, version: storeFromDisk(this.contents, file) }]);
  };

  private inMarkedFolder(file: string): boolean {
    const folder = path.dirname(file);
    return this.marks.size > 0 && folder !== file && (this.marks.has(folder) || this.inMarkedFolder(folder));
  }
}
