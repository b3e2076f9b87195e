import { dirname } from 'node:path';
import * as vscode from 'vscode';
import type { Conversation } from '../../agent/conversation';
import { realPath, type Paths } from '../../workspace/paths';
import type { OpenConversations } from '../panel/conversations';
import { namedPath } from './documents';

const GATHER_MS = 150;

/** Keeps the changes on screen true while the user, or another program, works on the files under review. */
export function watchReviewedFiles(conversations: OpenConversations, paths: Paths): vscode.Disposable {
  const touched = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  const reviewing = (): Conversation[] => conversations.all().filter(({ view }) => view.changes.size > 0);

  function refreshTouched(): void {
    const changed = new Set([...touched].map((path) => realPath(path)));
    touched.clear();
    timer = undefined;
    // A folder that is moved or deleted is reported without its files.
    const isChanged = (file: string): boolean =>
      changed.has(file) || (dirname(file) !== file && isChanged(dirname(file)));
    for (const conversation of reviewing()) {
      const affected = [...conversation.view.changes.values()].filter(
        ({ path, movedFromLabel }) =>
          isChanged(path) || (movedFromLabel && isChanged(paths.resolve(movedFromLabel).real)),
      );
      const files = affected.map(({ path }) => path);
      if (files.length > 0) refresh(conversation, files);
    }
  }

  function note(uri: vscode.Uri): void {
    const path = namedPath(uri);
    if (!path || reviewing().length === 0) return;
    touched.add(path);
    timer ??= setTimeout(refreshTouched, GATHER_MS);
  }

  const disk = vscode.workspace.createFileSystemWatcher('**');
  return vscode.Disposable.from(
    disk,
    disk.onDidChange(note),
    disk.onDidCreate(note),
    disk.onDidDelete(note),
    vscode.workspace.onDidChangeTextDocument(({ document }) => note(document.uri)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => note(uri)),
    // The watcher misses excluded folders, files outside the workspace and a change of branch.
    vscode.window.onDidChangeWindowState(({ focused }) => {
      if (focused) for (const conversation of reviewing()) refresh(conversation);
    }),
    { dispose: () => clearTimeout(timer) },
  );
}

function refresh(conversation: Conversation, files?: string[]): void {
  conversation.review.refresh(files).catch((error: unknown) => conversation.report(error));
}
