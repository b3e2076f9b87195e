import * as vscode from 'vscode';
import type { WriteListener } from '../../workspace/editor';
import { realPath } from '../../workspace/paths';

/** Saves, and what is created, moved or deleted in the explorer. */
export function onUserWrite(listener: WriteListener): () => void {
  const { workspace } = vscode;
  const tell = (moment: 'before' | 'after', uris: readonly vscode.Uri[]): void => {
    for (const uri of uris) if (uri.scheme === 'file') listener(realPath(uri.fsPath), moment);
  };
  const ends = ({ files }: vscode.FileRenameEvent): vscode.Uri[] => files.flatMap((move) => [move.oldUri, move.newUri]);
  const listening = vscode.Disposable.from(
    workspace.onWillSaveTextDocument(({ document }) => tell('before', [document.uri])),
    workspace.onDidSaveTextDocument(({ uri }) => tell('after', [uri])),
    workspace.onDidSaveNotebookDocument(({ uri }) => tell('after', [uri])),
    workspace.onDidCreateFiles(({ files }) => tell('after', files)),
    workspace.onDidDeleteFiles(({ files }) => tell('after', files)),
    workspace.onDidRenameFiles((event) => tell('after', ends(event))),
  );
  return () => void listening.dispose();
}
