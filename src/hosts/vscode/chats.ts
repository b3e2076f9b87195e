import * as vscode from 'vscode';
import { messageOf, shortened } from '../../protocol/wording';
import { Attention, type News } from '../panel/attention';
import type { OpenConversations } from '../panel/conversations';
import type { ChatPanel } from './chat-panel';
import { CHAT_TAB } from './names';
import { loadPage } from './page';

const TAB_TITLE_CHARACTERS = 30;

export interface ChatsOptions {
  conversations: OpenConversations;
  sideBar: ChatPanel;
  extensionUri: vscode.Uri;
  createPanel: (conversationId: string | undefined, reveal: () => Thenable<unknown>) => ChatPanel;
  countUnseen: (unseen: number) => void;
}

/** The window's chats, in the side bar and in editor tabs, and what the user is told of those out of sight. */
export class Chats {
  private readonly tabs = new Map<vscode.WebviewPanel, ChatPanel>();
  private readonly attention: Attention;

  constructor(private readonly options: ChatsOptions) {
    this.attention = new Attention(options.conversations, {
      isInSight: (id) => this.showing(id).some((chat) => chat.visible),
      announce: (news) => void this.announce(news),
      count: options.countUnseen,
    });
    options.conversations.onActivity(() => this.nameTabs());
  }

  /** A chat has come into sight, gone out of it, or shows another conversation. */
  changed(): void {
    this.attention.look();
    this.nameTabs();
  }

  /** Without an id, a new conversation. */
  async openTab(conversationId?: string): Promise<void> {
    const open = [...this.tabs.values()].find(({ controller }) => controller.shownStatus?.id === conversationId);
    if (conversationId && open) return open.focus();
    const tab = vscode.window.createWebviewPanel(CHAT_TAB, 'Redline', vscode.ViewColumn.Active, {
      retainContextWhenHidden: true,
    });
    await this.showInTab(tab, conversationId).focus();
  }

  /** Also for a tab that VS Code brings back after a reload. */
  showInTab(tab: vscode.WebviewPanel, conversationId?: string): ChatPanel {
    const chat = this.options.createPanel(conversationId, () => Promise.resolve(tab.reveal()));
    this.tabs.set(tab, chat);
    tab.iconPath = vscode.Uri.joinPath(this.options.extensionUri, 'media', 'icon.png');
    tab.onDidChangeViewState(() => this.changed());
    tab.onDidDispose(() => {
      this.tabs.delete(tab);
      chat.dispose();
      void chat.controller.dispose();
      this.changed();
    });
    chat.attach(tab, loadPage(tab.webview, this.options.extensionUri));
    return chat;
  }

  dispose(): void {
    this.attention.dispose();
  }

  private showing(id: string): ChatPanel[] {
    return [...this.tabs.values(), this.options.sideBar].filter(({ controller }) => controller.shownStatus?.id === id);
  }

  private nameTabs(): void {
    for (const [tab, { controller }] of this.tabs) {
      const status = controller.shownStatus;
      if (!status) continue;
      tab.title =
        (status.prompts.length > 0 ? '● ' : '') + (shortened(status.title, TAB_TITLE_CHARACTERS) || 'Redline');
    }
  }

  private async announce({ id, title, what }: News): Promise<void> {
    // A notification would make a link of "[text](command:…)".
    const message = `Redline ${what}: ${title.replaceAll('](', '] (')}`;
    if (!(await vscode.window.showInformationMessage(message, 'Show'))) return;
    const [chat = this.options.sideBar] = this.showing(id);
    if (chat.controller.shownStatus?.id !== id) await chat.controller.receive({ type: 'openConversation', id });
    await chat.focus().catch((error: unknown) => vscode.window.showErrorMessage(messageOf(error)));
  }
}
