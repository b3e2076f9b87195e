import * as vscode from 'vscode';
import { counted } from '../../protocol/wording';
import type { OpenConversations } from '../panel/conversations';

/** The status bar's item and the view's badge: what Redline is doing, for a user who looks elsewhere. */
export class Status {
  private readonly item = vscode.window.createStatusBarItem('redline.status', vscode.StatusBarAlignment.Right);
  private readonly unsubscribe: () => void;
  private view?: vscode.WebviewView;
  private finishedUnseen = false;
  private wasWorking = false;
  private unseen = 0;

  constructor(private readonly conversations: OpenConversations) {
    this.item.name = 'Redline';
    this.item.command = 'redline.openChat';
    this.item.tooltip = 'Open the chat';
    this.unsubscribe = conversations.onActivity(() => this.draw());
  }

  showBadgeOn(view: vscode.WebviewView): void {
    this.view = view;
    view.onDidDispose(() => {
      if (this.view === view) this.view = undefined;
    });
    this.draw();
  }

  /** The user has been to the chat, so its end is no news any more. */
  markSeen(): void {
    this.finishedUnseen = false;
    this.draw();
  }

  /** The conversations that have finished, or wait, out of sight. */
  countUnseen(unseen: number): void {
    if (unseen === this.unseen) return;
    this.unseen = unseen;
    this.draw();
  }

  dispose(): void {
    this.unsubscribe();
    this.item.dispose();
  }

  private draw(): void {
    const views = this.conversations.all().map(({ view }) => view);
    const pending = views.flatMap(({ changes }) => [...changes.values()]).filter(({ stage }) => stage === 'pending');
    const toReview = `${counted(pending.length, 'file')} to review`;
    const needsUser = views.some(({ status }) => status.prompts.length > 0);
    const working = views.some(({ status }) => status.working);
    if (this.wasWorking && !working) this.finishedUnseen = true;
    this.wasWorking = working;

    if (needsUser) this.show('$(bell-dot) Redline needs you', new vscode.ThemeColor('statusBarItem.warningBackground'));
    else if (working) this.show('$(loading~spin) Redline is working');
    else if (pending.length > 0) this.show(`$(diff-multiple) Redline: ${toReview}`);
    else if (!this.finishedUnseen) this.item.hide();
    else if (views.some(({ status }) => status.unfinished)) this.show('$(debug-pause) Redline stopped');
    else this.show('$(check) Redline is done');

    const news = [
      this.unseen > 0 && `${counted(this.unseen, 'conversation')} to look at`,
      pending.length > 0 && toReview,
    ];
    const tooltip = news.filter(Boolean).join(', ');
    // A zero hides the badge.
    if (this.view && (this.view.badge?.tooltip ?? '') !== tooltip) {
      this.view.badge = { value: pending.length + this.unseen, tooltip };
    }
  }

  private show(text: string, background?: vscode.ThemeColor): void {
    this.item.text = text;
    this.item.backgroundColor = background;
    this.item.show();
  }
}
