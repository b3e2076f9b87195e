import * as vscode from 'vscode';
import { DIFF_SCHEME } from '../names';

/**
 * Saves a proposed side as it is typed in, so that closing it never asks. Only the command for the active editor can
 * save without formatting and trimming, which would fight the user's typing.
 */
export function saveWhileTyping(): vscode.Disposable {
  let saving = false;

  async function save(typedSinceSave = false): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (saving || document?.uri.scheme !== DIFF_SCHEME || !(document.isDirty || typedSinceSave)) return;
    const { version } = document;
    saving = true;
    try {
      await vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting');
    } finally {
      saving = false;
    }
    // After any save a document claims to be clean, even one that the save left behind.
    if (document.version !== version) await save(true);
  }

  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(() => save()),
    vscode.window.onDidChangeActiveTextEditor(() => save()),
  );
}
