import * as vscode from 'vscode';
import { linesOf } from '../documents';
import { addressOf } from './address';
import { NO_DIFF, seenIn, stopsOf, type Stop } from './decisions';
import { kindOf } from './decorations';
import { documentOf, type DiffDocuments } from './documents';

const PROMPT = 'Tell Redline what to change here';

/** The bar of buttons under each hunk, and comments on lines. Both are comment threads, as diffs hide CodeLens. */
export class HunkThreads {
  private readonly controller = vscode.comments.createCommentController('redline', 'Redline');
  /** By document. */
  private readonly bars = new Map<string, vscode.CommentThread[]>();
  private readonly stops = new WeakMap<object, Stop>();
  private readonly listener: vscode.Disposable;

  constructor(private readonly documents: DiffDocuments) {
    this.controller.options = { prompt: 'Comment on this line', placeHolder: PROMPT };
    this.controller.commentingRangeProvider = {
      provideCommentingRanges: ({ uri, lineCount }) =>
        addressOf(uri)?.side === 'after' && seenIn(documents, uri) ? [new vscode.Range(0, 0, lineCount - 1, 0)] : [],
    };
    this.listener = documents.onDidShow((uri) => this.draw(uri));
  }

  /** `given` is a command's argument, which is a thread when a bar's button ran it. */
  stopOf(given: unknown): Stop | undefined {
    return this.stops.get(given as object);
  }

  /** Sends what the user wrote in a thread that they began in the margin. */
  async submit({ thread, text }: vscode.CommentReply): Promise<void> {
    await this.remarkOn(documentOf(thread.uri), thread.range)(text);
    thread.dispose();
  }

  /** For a bar's hunk, or else the selected lines. The margin offers no new thread on a line that has a bar. */
  async askForComment(given: unknown): Promise<void> {
    const [stop, editor] = [this.stopOf(given), vscode.window.activeTextEditor];
    const send = stop
      ? this.remarkOn(documentOf(stop.uri), new vscode.Range(stop.first, 0, stop.last, 1))
      : this.remarkOn(editor?.document, editor?.selection);
    const text = await vscode.window.showInputBox({ title: 'Comment', prompt: PROMPT, ignoreFocusOut: true });
    if (text?.trim()) await send(text);
  }

  dispose(): void {
    this.listener.dispose();
    this.controller.dispose();
  }

  /** Quotes the lines as they are now, for a comment that may come later. */
  private remarkOn(document?: vscode.TextDocument, range?: vscode.Range): (text: string) => Promise<void> {
    const address = document && addressOf(document.uri);
    const conversation = address && this.documents.conversationOf(address.target);
    if (!conversation || !range) throw new Error(NO_DIFF);
    if (address.side === 'before') throw new Error('Comments go on the right side of the diff.');
    const { startLine: line, endLine } = linesOf(range);
    const quote = document.getText(new vscode.Range(line - 1, 0, endLine - 1, Number.MAX_SAFE_INTEGER));
    return async (text) => {
      await conversation.review.settled();
      await conversation.handle({ type: 'commentOnLine', path: address.target.path, line, quote, text });
    };
  }

  /** Bars are reused, since making one anew shifts the lines under the user's cursor. */
  private draw(uri: vscode.Uri): void {
    const seen = seenIn(this.documents, uri);
    const stops = seen ? stopsOf(seen) : [];
    const old = this.bars.get(uri.toString()) ?? [];
    for (const bar of old.slice(stops.length)) bar.dispose();
    const bars = stops.map((stop, index) => {
      const { change, last } = stop;
      const range = new vscode.Range(last, 0, last, 0);
      // With no comment in it, a thread is only its title bar, and stays out of the Comments view.
      const bar = old[index] ?? this.controller.createCommentThread(uri, range, []);
      bar.range = range;
      bar.canReply = false;
      bar.contextValue = change.stage;
      bar.label = labelOf(stop, stops.length);
      bar.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
      this.stops.set(bar, stop);
      return bar;
    });
    if (bars.length > 0) this.bars.set(uri.toString(), bars);
    else this.bars.delete(uri.toString());
  }
}

function labelOf({ change, hunk }: Stop, count: number): string {
  const facts =
    hunk === undefined ? [`Whole ${kindOf(change)}`] : [`Hunk ${hunk + 1} of ${count}`, change.hunks[hunk]?.lineEnds];
  return [...facts, change.ownClickReason && 'Needs a separate decision'].filter(Boolean).join(' · ');
}
