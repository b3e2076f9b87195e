import type { Entry } from '../../store/entries';
import type { FinishedCall } from '../../store/extension-facts';

/** The hooks that wait for the review, folded from the log so that they outlive a reload. */
export class HookState {
  /** By path: the last call of each tool, and whether any hunk has reached the disk. */
  readonly edits = new Map<string, { calls: FinishedCall[]; written: boolean }>();
  stopOwed = false;

  apply(entry: Entry): void {
    switch (entry.type) {
      case 'editHooksOwed': {
        const { path, call } = entry;
        const { calls = [], written = false } = this.edits.get(path) ?? {};
        const others = calls.filter((earlier) => earlier.tool_name !== call?.tool_name);
        if (call) this.edits.set(path, { calls: [...others, call], written });
        else this.edits.delete(path);
        break;
      }
      case 'touched':
        for (const { path } of entry.command === undefined ? entry.touches : []) {
          const owed = this.edits.get(path);
          if (owed) owed.written = true;
        }
        break;
      case 'stopHooksOwed':
        this.stopOwed = entry.owed;
        break;
      case 'user':
      case 'assistant':
        this.stopOwed = false;
        break;
    }
  }
}
