import * as vscode from 'vscode';

const QUIET_MS = 150;

/** Calls `update` once the cursor, the selection and the tabs have come to rest. */
export class EditorFollower {
  private timer?: NodeJS.Timeout;
  private updated: Promise<void>;
  private readonly listeners: vscode.Disposable;

  constructor(private readonly update: () => Promise<void>) {
    const schedule = (): void => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.catchUp(), QUIET_MS);
    };
    this.listeners = vscode.Disposable.from(
      vscode.window.onDidChangeActiveTextEditor(schedule),
      vscode.window.onDidChangeTextEditorSelection(schedule),
      vscode.window.tabGroups.onDidChangeTabs(schedule),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document === vscode.window.activeTextEditor?.document) schedule();
      }),
    );
    this.updated = update();
  }

  /** Resolves when the last update has seen the editor as it is now. */
  catchUp(): Promise<void> {
    if (this.timer) this.updated = this.updated.then(this.update);
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.updated;
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
  }
}
