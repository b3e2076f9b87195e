import * as vscode from 'vscode';
import type { Conversation } from '../../agent/conversation';
import type { PlanPrompt } from '../../protocol/prompts';
import type { OpenConversations } from '../panel/conversations';
import { documentAt, linesOf, pathOf, uriOf } from './documents';

/** Also in package.json. */
const CONTROLLER = 'redline.plan';
const GATHER_MS = 200;

interface OpenPlan {
  conversation: Conversation;
  prompt: PlanPrompt;
  /** Each with the passage that it was written about, which the user may go on to edit. */
  threads: Map<vscode.CommentThread, string>;
  typingTimer?: NodeJS.Timeout;
}

/** Shows each plan that waits for an answer as a document, and tells its conversation of edits and comments. */
export class PlanDocuments {
  /** By path. */
  private readonly plans = new Map<string, OpenPlan>();
  private readonly listeners: vscode.Disposable;
  /** It exists only while a plan is open, since it is asked about every document. */
  private comments?: vscode.CommentController;

  constructor(private readonly conversations: OpenConversations) {
    this.listeners = vscode.Disposable.from(
      { dispose: conversations.onActivity(() => this.followPrompts()) },
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        const plan = this.planIn(document);
        if (!plan) return;
        clearTimeout(plan.typingTimer);
        plan.typingTimer = setTimeout(() => void tell(plan), GATHER_MS);
      }),
    );
  }

  async comment({ thread, text }: vscode.CommentReply): Promise<void> {
    const document = await vscode.workspace.openTextDocument(thread.uri);
    const plan = this.planIn(document);
    if (!plan) throw new Error('This plan has been answered already.');
    if (!plan.threads.has(thread)) plan.threads.set(thread, passageOf(document, thread.range));
    thread.label = 'Goes to Redline with your answer';
    thread.comments = [...thread.comments, { body: text, author: { name: 'You' }, mode: vscode.CommentMode.Preview }];
    await tell(plan);
  }

  async removeThread(thread: vscode.CommentThread): Promise<void> {
    thread.dispose();
    for (const plan of this.plans.values()) if (plan.threads.delete(thread)) await tell(plan);
  }

  dispose(): void {
    this.listeners.dispose();
    this.comments?.dispose();
  }

  private planIn(document: vscode.TextDocument): OpenPlan | undefined {
    return this.plans.size > 0 ? this.plans.get(pathOf(document) ?? '') : undefined;
  }

  private followPrompts(): void {
    const answered = new Map(this.plans);
    for (const conversation of this.conversations.all()) {
      for (const prompt of conversation.view.status.prompts) {
        if (prompt.kind !== 'plan' || answered.delete(prompt.path)) continue;
        this.plans.set(prompt.path, { conversation, prompt, threads: new Map() });
        this.comments ??= this.createController();
        show(prompt.path).then(undefined, (error) => conversation.report(error));
      }
    }
    for (const [path, { conversation, threads }] of answered) {
      this.plans.delete(path);
      for (const thread of threads.keys()) thread.dispose();
      putAway(path).catch((error: unknown) => conversation.report(error));
    }
    if (this.plans.size > 0) return;
    this.comments?.dispose();
    this.comments = undefined;
  }

  private createController(): vscode.CommentController {
    const controller = vscode.comments.createCommentController(CONTROLLER, 'Redline');
    controller.options = { prompt: 'Add to this comment', placeHolder: 'What should be different here?' };
    controller.commentingRangeProvider = {
      provideCommentingRanges: (document) =>
        this.planIn(document) ? [new vscode.Range(0, 0, document.lineCount - 1, 0)] : [],
    };
    return controller;
  }
}

function tell({ conversation, prompt, threads }: OpenPlan): Promise<void> {
  const comments = [...threads].flatMap(([thread, quote]) =>
    thread.comments.map(({ body }) => ({ quote, text: typeof body === 'string' ? body : body.value })),
  );
  return conversation.handle({ type: 'annotatePlan', id: prompt.id, comments });
}

function passageOf(document: vscode.TextDocument, range: vscode.Range | undefined): string {
  if (!range) return '';
  const selected = document.getText(range).trim();
  return selected || document.lineAt(linesOf(range).startLine - 1).text.trim();
}

/** Never over the active editor: even without taking the focus, the plan would then get the user's next keys. */
function show(path: string): Thenable<unknown> {
  const { Active, Beside } = vscode.ViewColumn;
  const viewColumn = vscode.window.tabGroups.activeTabGroup.activeTab ? Beside : Active;
  return vscode.window.showTextDocument(uriOf(path), { viewColumn, preserveFocus: true, preview: false });
}

/** Saves first, so that the user's version is kept and closing asks nothing. */
async function putAway(path: string): Promise<void> {
  const document = documentAt(path);
  if (!document || (document.isDirty && !(await document.save()))) return;
  const tabs = vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === document.uri.toString());
  await vscode.window.tabGroups.close(tabs, true);
}
