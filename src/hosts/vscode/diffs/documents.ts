import * as vscode from 'vscode';
import type { Conversation } from '../../../agent/conversation';
import { changeKey, type FileChange } from '../../../protocol/changes';
import type { Standing } from '../../../workspace/change-set';
import type { OpenConversations } from '../../panel/conversations';
import { addressOf, type DiffAddress, type DiffTarget } from './address';
import type { ReadableFiles } from './file-system';

/** One side of a diff that the editor has asked for. */
interface Served extends DiffAddress {
  uri: vscode.Uri;
  /** The change as of `mtime`. */
  change: FileChange | undefined;
  mtime: number;
  /** The revision of the text that the editor last read. */
  revision?: string;
}

/** The texts on both sides of every diff, kept current. */
export class DiffDocuments implements ReadableFiles {
  private readonly served = new Map<string, Served>();
  private readonly listeners: vscode.Disposable;

  /** `restored` resolves once the conversations from before a reload are open. */
  constructor(
    private readonly conversations: OpenConversations,
    private readonly restored: Promise<unknown>,
    private readonly changed: vscode.EventEmitter<vscode.FileChangeEvent[]>,
  ) {
    this.listeners = vscode.Disposable.from(
      { dispose: conversations.onActivity(() => this.announceChanges()) },
      vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => isClosed && this.served.delete(uri.toString())),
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

  /** The revision that this document shows, which a decision made in the editor must name. */
  revisionShown(uri: vscode.Uri): string | undefined {
    return this.served.get(uri.toString())?.revision;
  }

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    const served = await this.serve(uri);
    const { mtime } = served;
    return { type: vscode.FileType.File, ctime: 0, mtime, size: bytesOf(served, await this.standingOf(served)).length };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const served = await this.serve(uri);
    const standing = await this.standingOf(served);
    served.revision = standing?.revision;
    return bytesOf(served, standing);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async serve(uri: vscode.Uri): Promise<Served> {
    const address = addressOf(uri);
    if (!address) throw vscode.FileSystemError.FileNotFound(uri);
    await this.restored;
    const key = uri.toString();
    const served = this.served.get(key) ?? {
      ...address,
      uri,
      change: this.changeOf(address.target),
      mtime: Date.now(),
    };
    this.served.set(key, served);
    return served;
  }

  private async standingOf({ target }: DiffAddress): Promise<Standing | undefined> {
    return this.conversationOf(target)?.review.standing(target.stage, target.path);
  }

  private announceChanges(): void {
    const outdated = [...this.served.values()].filter(({ target, change }) => this.changeOf(target) !== change);
    for (const served of outdated) {
      served.change = this.changeOf(served.target);
      // The editor reads a file again only if its time has moved on.
      served.mtime = Math.max(Date.now(), served.mtime + 1);
    }
    if (outdated.length > 0)
      this.changed.fire(outdated.map(({ uri }) => ({ type: vscode.FileChangeType.Changed, uri })));
  }
}

/** An applied change is held as its undoing, so its sides are swapped. A missing file or a decided change is empty. */
function bytesOf({ target, side, uri }: Served, standing: Standing | undefined): Uint8Array {
  const isToday = (side === 'before') === (target.stage === 'pending');
  const other = target.stale ? standing?.change.proposed : standing?.merged;
  const settings = vscode.workspace.getConfiguration('files', uri);
  // Only a byte order mark keeps the editor from decoding by these settings.
  const mark = settings.get('encoding') === 'utf8' && !settings.get('autoGuessEncoding') ? '' : '\ufeff';
  return Buffer.from(mark + ((isToday ? standing?.current : other) ?? ''));
}
