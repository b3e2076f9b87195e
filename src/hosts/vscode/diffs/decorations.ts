import * as vscode from 'vscode';
import type { FileChange } from '../../../protocol/changes';
import type { Paths } from '../../../workspace/paths';
import type { OpenConversations } from '../../panel/conversations';
import { uriOf } from '../documents';

const KINDS = { edit: 'change', create: 'new file', delete: 'deletion' };

export function kindOf({ kind, movedFromLabel }: FileChange): string {
  return kind === 'move' ? `move from ${movedFromLabel}` : KINDS[kind];
}

/** Marks the files with pending changes, and their folders, in the explorer and on tabs. */
export function decoratePendingFiles(conversations: OpenConversations, paths: Paths): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri[]>();
  const color = new vscode.ThemeColor('textLink.foreground');
  let known: FileChange[] = [];
  /** By address. */
  let tooltips = new Map<string, string>();
  /** Finding an address asks the disk, and one change among hundreds must not do that for all. */
  const described = new WeakMap<FileChange, [string, string][]>();

  function tooltipsOf(change: FileChange): [string, string][] {
    if (!described.has(change)) {
      const { path, label, movedFromLabel } = change;
      const own: [string, string][] = [[uriOf(path).toString(), `Redline: pending ${kindOf(change)}`]];
      if (movedFromLabel)
        own.push([uriOf(paths.resolve(movedFromLabel).real).toString(), `Redline: pending move to ${label}`]);
      described.set(change, own);
    }
    return described.get(change)!;
  }

  function follow(): void {
    const pending = conversations
      .all()
      .flatMap(({ view }) => [...view.changes.values()].filter(({ stage }) => stage === 'pending'));
    if (pending.length === known.length && pending.every((change, index) => change === known[index])) return;
    known = pending;
    const before = tooltips;
    tooltips = new Map(pending.flatMap(tooltipsOf));
    // Naming a file is what marks its folders, also while they are folded.
    const differing = [...new Set([...before.keys(), ...tooltips.keys()])].filter(
      (key) => before.get(key) !== tooltips.get(key),
    );
    changed.fire(differing.map((key) => vscode.Uri.parse(key)));
  }

  return vscode.Disposable.from(
    changed,
    { dispose: conversations.onActivity(follow) },
    vscode.window.registerFileDecorationProvider({
      onDidChangeFileDecorations: changed.event,
      provideFileDecoration(uri) {
        const tooltip = tooltips.get(uri.toString());
        return tooltip ? { badge: '±', tooltip, color, propagate: true } : undefined;
      },
    }),
  );
}
