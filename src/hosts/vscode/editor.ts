import * as vscode from 'vscode';
import type { Editor, OpenDocument } from '../../workspace/editor';
import { hunksBetween, splitLines } from '../../workspace/lines';
import { documentAt, pathOf, uriOf } from './documents';
import { bufferAt } from './language/background';
import { onUserWrite } from './user-writes';

/** VS Code's buffers, as the core sees them. */
export const editorPort: Editor = {
  document(path) {
    const document = bufferAt(path);
    return (
      document && {
        get text() {
          return document.getText();
        },
        get dirty() {
          return document.isDirty;
        },
        lineEnd: lineEndOf(document),
      }
    );
  },

  encoding: (path) =>
    bufferAt(path)?.encoding ?? vscode.workspace.getConfiguration('files', uriOf(path)).get<string>('encoding'),

  unsavedPaths() {
    const unsaved = vscode.workspace.textDocuments.filter((document) => document.isDirty && !document.isUntitled);
    return [...new Set(unsaved.flatMap((document) => pathOf(document) ?? []))];
  },

  async replace(path, text) {
    const document = documentAt(path);
    if (!document) throw new Error(`${path} is no longer open in the editor.`);
    const edit = new vscode.WorkspaceEdit();
    edit.set(document.uri, editsTowards(document, text));
    if (!(await vscode.workspace.applyEdit(edit))) {
      throw new Error(`The editor refused the change to ${path}. The file is read-only there, or was being typed in.`);
    }
    await save(document);
  },

  async save(path) {
    const document = documentAt(path);
    if (document) await save(document);
  },

  onUserWrite,
};

/** Touches only the lines that differ, so the cursor, folds and breakpoints elsewhere stay where they are. */
function editsTowards(document: vscode.TextDocument, text: string): vscode.TextEdit[] {
  const wanted = splitLines(text.replace(/\r?\n/g, lineEndOf(document)));
  return hunksBetween(splitLines(document.getText()), wanted).map(({ line, removed, added }) =>
    vscode.TextEdit.replace(
      document.validateRange(new vscode.Range(line, 0, line + removed.length, 0)),
      added.join(''),
    ),
  );
}

async function save(document: vscode.TextDocument): Promise<void> {
  if (document.isUntitled) return;
  // `save` also answers false when there was nothing left to save, as after an auto-save.
  if (!(await document.save()) && document.isDirty) {
    throw new Error(`The editor could not save ${document.fileName}. Its tab holds the unsaved text.`);
  }
}

function lineEndOf(document: vscode.TextDocument): OpenDocument['lineEnd'] {
  return document.eol === vscode.EndOfLine.CRLF ? '\r\n' : '\n';
}
