import * as vscode from 'vscode';
import type { OpenConversations } from '../panel/conversations';

const SETTINGS_FILE = /\/(settings(\.local)?|managed-settings|\.mcp)\.json$/;

/** Every call reads the settings afresh. This keeps what the panel says of them true between calls too. */
export function watchSettings(conversations: OpenConversations): vscode.Disposable {
  function refresh(): void {
    for (const conversation of conversations.all()) void conversation.handle({ type: 'refreshPermissions' });
  }

  const disk = vscode.workspace.createFileSystemWatcher(
    '**/{.claude/settings.json,.claude/settings.local.json,.mcp.json}',
  );
  return vscode.Disposable.from(
    disk,
    disk.onDidChange(refresh),
    disk.onDidCreate(refresh),
    disk.onDidDelete(refresh),
    // The user's own file lies outside the workspace, where the watcher does not look.
    vscode.workspace.onDidSaveTextDocument(({ uri }) => SETTINGS_FILE.test(uri.path) && refresh()),
    vscode.workspace.onDidGrantWorkspaceTrust(refresh),
  );
}
