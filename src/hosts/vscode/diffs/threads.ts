import * as vscode from 'vscode';
import { addressOf } from './address';
import { NO_DIFF, seenIn, stopsOf, type Stop } from './decisions';
import { kindOf } from './decorations';
import { documentOf, type DiffDocuments } from './documents';

/** The bar of buttons under each hunk, and comments on lines. Both are comment threads, as diffs hide CodeLens. */
export class HunkThreads {
  private readonly controller = vscode.comments.createCommentController('redline', 'Redline');
  /** By document. */
  private readonly bars = new Map<string, vscode.CommentThread[]>();
  private readonly stops = new WeakMap<object, Stop>();
  private readonly listener: vscode.Disposable;

  constructor(private readonly documents: DiffDocuments) {
    this.controller.options = { prompt: 'Comment on this line', placeHolder: 'Tell Redline what to change here' };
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

  async comment({ thread, text }: vscode.CommentReply): Promise<void> {
    const [target, document] = [addressOf(thread.uri)?.target, documentOf(thread.uri)];
    const conversation = target && this.documents.conversationOf(target);
    if (!conversation || !document || !thread.range) throw new Error(NO_DIFF);
    const { start, end } = thread.range;
    const quote = document.getText(new vscode.Range(start.line, 0, end.line, Number.MAX_SAFE_INTEGER));
    await conversation.review.settled();
    await conversation.handle({ type: 'commentOnLine', path: target.path, line: start.line + 1, quote, text });
    thread.dispose();
  }

  dispose(): void {
    this.listener.dispose();
    this.controller.dispose();
  }

  /** Bars are reused, since making one anew shifts the lines under the user's cursor. */
  private draw(uri: vscode.Uri): void {
    const seen = seenIn(this.documents, uri);
    const stops = seen ? stopsOf(seen) : [];
    const old = this.bars.get(uri.toString()) ?? [];
    for (const bar of old.slice(stops.length)) bar.dispose();
    const bars = stops.map((stop, index) => {
      const { change, hunk, last } = stop;
      const range = new vscode.Range(last, 0, last, 0);
      // With no comment in it, a thread is only its title bar, and stays out of the Comments view.
      const bar = old[index] ?? this.controller.createCommentThread(uri, range, []);
      bar.range = range;
      bar.canReply = false;
      bar.contextValue = change.stage;
      bar.label = hunk === undefined ? `Whole ${kindOf(change)}` : `Hunk ${hunk + 1} of ${stops.length}`;
      bar.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
      this.stops.set(bar, stop);
      return bar;
    });
    if (bars.length > 0) this.bars.set(uri.toString(), bars);
    else this.bars.delete(uri.toString());
  }
}
