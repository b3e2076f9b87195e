import * as vscode from 'vscode';

export interface ReadableFiles {
  stat(uri: vscode.Uri): Promise<vscode.FileStat>;
  readFile(uri: vscode.Uri): Promise<Uint8Array>;
}

/** A file system that can be registered at start-up, while what it serves loads on first use. */
export function diffFileSystem(
  load: () => Promise<ReadableFiles>,
  onDidChangeFile: vscode.Event<vscode.FileChangeEvent[]>,
): vscode.FileSystemProvider {
  const refuse = (uri: vscode.Uri): never => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  return {
    onDidChangeFile,
    stat: async (uri) => (await load()).stat(uri),
    readFile: async (uri) => (await load()).readFile(uri),
    // Typing is taken from the document as it happens, so a save has only to clear the tab's dot.
    writeFile: () => {},
    watch: () => vscode.Disposable.from(),
    readDirectory: () => [],
    createDirectory: refuse,
    delete: refuse,
    rename: refuse,
  };
}
