import * as vscode from 'vscode';
import type { Paths } from '../../../workspace/paths';
import type { OpenConversations } from '../../panel/conversations';
import { decoratePendingFiles } from './decorations';
import { DiffDocuments } from './documents';
import { HunkActions } from './hunks';
import { saveWhileTyping } from './saving';
import { openForRestoredDiffs } from './restored';
import { DiffTabs } from './tabs';
import { HunkThreads } from './threads';

/** The review inside VS Code's own editors. */
export class Diffs extends vscode.Disposable {
  readonly documents: DiffDocuments;
  readonly tabs: DiffTabs;
  readonly threads: HunkThreads;
  readonly hunks: HunkActions;

  /** `sideBarRestored` resolves once the side bar's conversation from before a reload is open. */
  constructor(
    conversations: OpenConversations,
    paths: Paths,
    sideBarRestored: Promise<unknown>,
    changed: vscode.EventEmitter<vscode.FileChangeEvent[]>,
  ) {
    const parts = [saveWhileTyping(), decoratePendingFiles(conversations, paths)];
    super(() => void vscode.Disposable.from(...parts).dispose());
    const restored = sideBarRestored.then(() => openForRestoredDiffs(conversations));
    this.documents = new DiffDocuments(conversations, paths, restored, changed);
    this.tabs = new DiffTabs(this.documents, paths, conversations, restored);
    this.threads = new HunkThreads(this.documents);
    this.hunks = new HunkActions(this.documents, this.tabs, this.threads);
    parts.push(this.documents, this.tabs, this.threads);
  }
}
