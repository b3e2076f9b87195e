import { setTimeout as letOthersRun } from 'node:timers/promises';
import * as vscode from 'vscode';
import { messageOf } from '../../protocol/wording';
import { commands } from './commands';
import { diffFileSystem } from './diffs/file-system';
import { CHAT_TAB, CHAT_VIEW, DIFF_SCHEME } from './names';
import { loadPage } from './page';
import { registerQuickFix } from './quick-fix';
import { watchTerminals } from './terminals';
import type { RedlineWindow } from './window';

let loading: Promise<RedlineWindow> | undefined;

/** Only registers. The core loads when the view, a command or a diff first needs it. */
export function activate(context: vscode.ExtensionContext): (() => Promise<RedlineWindow>) | undefined {
  const diffChanged = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  const load = (): Promise<RedlineWindow> => (loading ??= openWindow(context, diffChanged));
  // Typing needs only the page, and loading the core beside it would slow it down on a small machine.
  const firstPage = Promise.withResolvers<unknown>();
  async function resolveWebviewView(view: vscode.WebviewView): Promise<void> {
    const listen = loadPage(view.webview, context.extensionUri);
    view.webview.onDidReceiveMessage(firstPage.resolve);
    if (!loading) await firstPage.promise;
    (await load()).showIn(view, listen);
  }
  /** The view is focused once only: doing it again would swallow the keys that are typed by then. */
  async function openFirstChat(): Promise<void> {
    await Promise.all([vscode.commands.executeCommand(`${CHAT_VIEW}.focus`), firstPage.promise]);
    (await load()).chat.controller.tell({ type: 'focusInput' });
  }

  context.subscriptions.push(
    diffChanged,
    registerQuickFix(),
    watchTerminals(),
    vscode.window.registerWebviewViewProvider(
      CHAT_VIEW,
      { resolveWebviewView },
      { webviewOptions: { retainContextWhenHidden: true } },
    ),
    vscode.window.registerWebviewPanelSerializer(CHAT_TAB, {
      deserializeWebviewPanel: async (tab, state?: { conversationId?: string }) =>
        void (await load()).chats.showInTab(tab, state?.conversationId),
    }),
    vscode.workspace.registerFileSystemProvider(
      DIFF_SCHEME,
      diffFileSystem(async () => (await load()).diffs.documents, diffChanged.event),
      { isCaseSensitive: true },
    ),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(name, async (argument: unknown) => {
        try {
          if (!loading && name === 'redline.openChat') await openFirstChat();
          else await run(await load(), argument);
        } catch (error) {
          void vscode.window.showErrorMessage(messageOf(error));
        }
      }),
    ),
  );
  // Any other extension can read what this returns, and the window holds the key.
  return context.extensionMode === vscode.ExtensionMode.Test ? load : undefined;
}

/** In steps, since all of it at once would hold up the other extensions for too long. */
async function openWindow(...given: ConstructorParameters<typeof RedlineWindow>): Promise<RedlineWindow> {
  await import('../../compose');
  await letOthersRun();
  const code = await import('./window');
  await letOthersRun();
  return new code.RedlineWindow(...given);
}

export async function deactivate(): Promise<void> {
  await (await loading)?.conversations.closeAll();
}
