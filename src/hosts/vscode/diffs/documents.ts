import * as vscode from 'vscode';
import type { Conversation } from '../../../agent/conversation';
import type { Draft } from '../../../agent/review/alterations';
import { changeKey, type FileChange } from '../../../protocol/changes';
import { counted } from '../../../protocol/wording';
import { describeChange } from '../../../workspace/diff-view';
import { hashOf } from '../../../workspace/hash';
import type { Paths } from '../../../workspace/paths';
import type { OpenConversations } from '../../panel/conversations';
import { addressOf, type DiffAddress, type DiffTarget } from './address';
import type { ReadableFiles } from './file-system';

/** One side's text at one moment, and the change that it belongs to. */
interface Version {
  text: string;
  change: FileChange | undefined;
}

/** One side of a diff that the editor has asked for. */
interface Served extends DiffAddress {
  uri: vscode.Uri;
  mtime: number;
  /** The change as it was when this side was last checked against it. */
  checked: FileChange | undefined;
  /** The change that is on screen. */
  shown?: FileChange;
  draft?: Draft;
  writable?: boolean;
  /** What the editor has read and not shown yet. It discards a read when the user types meanwhile. */
  offered: Version[];
}

/** The texts on both sides of every diff, kept current, and the user's typing on the proposed side. */
export class DiffDocuments implements ReadableFiles {
  private readonly served = new Map<string, Served>();
  private readonly shownChanged = new vscode.EventEmitter<vscode.Uri>();
  /** Fires when `changeShown` has a new answer for a right-hand document. */
  readonly onDidShow = this.shownChanged.event;
  private readonly listeners: vscode.Disposable;

  /** `restored` resolves once the conversations from before a reload are open. */
  constructor(
    private readonly conversations: OpenConversations,
    private readonly paths: Paths,
    private readonly restored: Promise<unknown>,
    private readonly changed: vscode.EventEmitter<vscode.FileChangeEvent[]>,
  ) {
    this.listeners = vscode.Disposable.from(
      this.shownChanged,
      { dispose: conversations.onActivity(() => this.followChanges()) },
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.noticeText(document)),
      // An unsaved document is not read again, so it may have missed a change.
      vscode.workspace.onDidSaveTextDocument(({ uri }) => void this.catchUp(uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => isClosed && void this.forget(uri)),
    );
  }

  conversationOf({ conversationId }: DiffTarget): Conversation | undefined {
    return this.conversations.all().find(({ id }) => id === conversationId);
  }

  /** Absent once the change is decided. */
  changeOf(target: DiffTarget): FileChange | undefined {
    const change = this.conversationOf(target)?.view.changes.get(changeKey(target));
    return target.stale && change?.stale.length === 0 ? undefined : change;
  }

  /** The change as this document shows it, which is what a decision made in the editor must name. */
  changeShown(uri: vscode.Uri): FileChange | undefined {
    return this.served.get(uri.toString())?.shown;
  }

  /** Has the editor read the document again if it is behind. */
  async catchUp(uri: vscode.Uri): Promise<void> {
    const served = this.served.get(uri.toString());
    if (!served) return;
    const { text, change } = await this.versionOf(served);
    if (evened(text) === served.draft?.basis) return this.show(served, change);
    // The editor reads a file again only if its time has moved on.
    served.mtime = Math.max(Date.now(), served.mtime + 1);
    this.changed.fire([{ type: vscode.FileChangeType.Changed, uri }]);
  }

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    const served = await this.serve(uri);
    // The save of the last keys may come after the decision, and must not fail.
    if (this.changeOf(served.target)) served.writable = this.isEditable(served);
    const permissions = served.writable ? undefined : vscode.FilePermission.Readonly;
    // A size that changed would make the editor ask about a conflict on saving, and the review merges those itself.
    return { type: vscode.FileType.File, ctime: 0, mtime: served.mtime, size: 0, permissions };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const served = await this.serve(uri);
    await this.conversationOf(served.target)?.review.settled();
    const version = await this.versionOf(served);
    const { draft } = served;
    // Typing that the review could not take stays on screen.
    if (draft && draft.text !== draft.basis) return bytesOf(draft.text, uri);
    if (documentOf(uri) && evened(version.text) !== draft?.text) served.offered.push(version);
    else this.adopt(served, version);
    return bytesOf(version.text, uri);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private isEditable({ target, side }: DiffAddress): boolean {
    const change = this.changeOf(target);
    if (side !== 'after' || target.stage !== 'pending' || target.stale || !change) return false;
    return !change.binary && change.kind !== 'delete' && !this.conversationOf(target)?.view.status.readOnly;
  }

  private async serve(uri: vscode.Uri): Promise<Served> {
    const address = addressOf(uri);
    if (!address) throw vscode.FileSystemError.FileNotFound(uri);
    await this.restored;
    const key = uri.toString();
    const checked = this.changeOf(address.target);
    const served = this.served.get(key) ?? { ...address, uri, checked, mtime: Date.now(), offered: [] };
    this.served.set(key, served);
    return served;
  }

  /** An applied change is held as its undoing, so its sides are swapped. A missing file or a decided change is empty. */
  private async versionOf({ target, side }: DiffAddress): Promise<Version> {
    const standing = await this.conversationOf(target)?.review.standing(target.stage, target.path);
    if (!standing) return { text: '', change: undefined };
    const isToday = (side === 'before') === (target.stage === 'pending');
    const other = target.stale ? standing.change.proposed : standing.merged;
    const content = isToday ? standing.current : other;
    const text = content !== null && standing.change.format.binary ? standInFor(content) : (content ?? '');
    return { text, change: describeChange(target.stage, standing, this.paths) };
  }

  /** A document changes because the editor has read it again, or else because the user typed. */
  private noticeText(document: vscode.TextDocument): void {
    const served = this.served.get(document.uri.toString());
    if (!served) return;
    const text = evened(document.getText());
    const read = served.offered.findLast((version) => evened(version.text) === text);
    if (read) return this.adopt(served, read);
    if (!served.draft || text === served.draft.text || !this.isEditable(served)) return;
    served.draft.text = text;
    this.conversationOf(served.target)?.review.alter(served.target.path, served.draft);
  }

  private adopt(served: Served, version: Version): void {
    const text = evened(version.text);
    served.offered.splice(0, served.offered.indexOf(version) + 1);
    served.draft = { text, basis: text };
    this.show(served, version.change);
  }

  private show(served: Served, change: FileChange | undefined): void {
    served.shown = change;
    if (served.side === 'after') this.shownChanged.fire(served.uri);
  }

  private followChanges(): void {
    for (const served of this.served.values()) {
      const change = this.changeOf(served.target);
      if (change === served.checked) continue;
      served.checked = change;
      void this.catchUp(served.uri);
    }
  }

  private async forget(uri: vscode.Uri): Promise<void> {
    const served = this.served.get(uri.toString());
    if (!served) return;
    this.served.delete(uri.toString());
    this.show(served, undefined);
    await this.conversationOf(served.target)?.review.settled();
    // What could not be taken is no longer on screen, and must not hold up Accept.
    if (served.draft) served.draft.text = served.draft.basis;
  }
}

export function documentOf(uri: vscode.Uri): vscode.TextDocument | undefined {
  const key = uri.toString();
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === key);
}

/** The tab of all files would leave a binary one out, and it would be accepted unseen. */
function standInFor(binary: string): string {
  return `A binary file of ${counted(binary.length, 'byte')} (${hashOf(binary).slice(0, 8)})\n`;
}

/** The editor gives all lines of a document the same end. */
function evened(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

function bytesOf(text: string, uri: vscode.Uri): Uint8Array {
  const settings = vscode.workspace.getConfiguration('files', uri);
  // Only a byte order mark keeps the editor from decoding by these settings.
  const mark = settings.get('encoding') === 'utf8' && !settings.get('autoGuessEncoding') ? '' : '\ufeff';
  return Buffer.from(mark + text);
}
