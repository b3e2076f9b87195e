import { join, relative } from 'node:path';
import * as vscode from 'vscode';
import { isInside, isUntitled, realPath } from '../../workspace/paths';

const realPaths = new WeakMap<vscode.TextDocument, string | undefined>();

/** The path as the editor names it, links not followed. Only files and untitled buffers have one. */
export function namedPath(uri: vscode.Uri): string | undefined {
  if (uri.scheme === 'untitled') return `untitled:${uri.path}`;
  return uri.scheme === 'file' ? uri.fsPath : undefined;
}

/** The core's name for a document. It is remembered, since every read asks for it. */
export function pathOf(document: vscode.TextDocument): string | undefined {
  if (!realPaths.has(document)) {
    const named = namedPath(document.uri);
    realPaths.set(document, named && realPath(named));
  }
  return realPaths.get(document);
}

/** A file can be open twice, once through a link. Unsaved typing is what must not be missed. */
export function documentAt(path: string): vscode.TextDocument | undefined {
  const open = vscode.workspace.textDocuments.filter((document) => pathOf(document) === path);
  return open.find((document) => document.isDirty) ?? open[0];
}

/** The address that the editor knows a file by, which differs from the real path when its folder is opened through a link. */
export function uriOf(path: string): vscode.Uri {
  const open = documentAt(path);
  if (open) return open.uri;
  if (isUntitled(path)) return vscode.Uri.from({ scheme: 'untitled', path: path.slice('untitled:'.length) });
  for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
    const root = realPath(uri.fsPath);
    if (isInside(root, path)) return vscode.Uri.file(join(uri.fsPath, relative(root, path)));
  }
  return vscode.Uri.file(path);
}

/** The lines that a selection covers, from 1. One that ends at the start of a line leaves that line out. */
export function linesOf({ start, end }: vscode.Range): { startLine: number; endLine: number } {
  return { startLine: start.line + 1, endLine: end.character === 0 && end.line > start.line ? end.line : end.line + 1 };
}

/** Those on screen come first. */
export function tabUris(): vscode.Uri[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .sort((a, b) => Number(b.isActive) - Number(a.isActive))
    .flatMap(({ input }) =>
      input instanceof vscode.TabInputText || input instanceof vscode.TabInputNotebook ? input.uri : [],
    );
}

export function workspaceRoots(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => (uri.scheme === 'file' ? uri.fsPath : []));
}
