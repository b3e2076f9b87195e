import * as vscode from 'vscode';
import { addressOf, diffUri, type DiffTarget } from './address';
import { askForReason, decide, NO_DIFF, seenIn, stopsOf, type Stop, type Verdict } from './decisions';
import type { DiffDocuments } from './documents';
import { activeOverview, type DiffTabs } from './tabs';
import type { HunkThreads } from './threads';

type Direction = 1 | -1;

/** Where the user is in a diff. */
interface Place {
  target: DiffTarget;
  editor: vscode.TextEditor;
  stops: Stop[];
  line: number;
}

/** Deciding one hunk, by its button or by a key, and going from hunk to hunk. */
export class HunkActions {
  constructor(
    private readonly documents: DiffDocuments,
    private readonly tabs: DiffTabs,
    private readonly threads: HunkThreads,
  ) {}

  /** `given` is the thread whose button was pressed; a key or the palette means the hunk at the cursor. */
  async decide(verdict: Verdict, given: unknown, { withReason = false } = {}): Promise<void> {
    const pressed = this.threads.stopOf(given);
    const place = pressed ? undefined : await this.place();
    const stop = pressed ?? place?.stops.find(({ first, last }) => first <= place.line && place.line <= last);
    // A key never decides a hunk that may be out of sight: it goes there first.
    if (!stop) return this.go(1);
    const reason = withReason ? await askForReason('this hunk') : undefined;
    if (withReason && reason === undefined) return;
    const following = place && this.neighbour(place.target, 1);
    const isOverview = activeOverview() !== undefined;
    await decide(this.documents, [stop], { verdict, hunk: stop.hunk, reason });
    if (isOverview) return this.tabs.renewOverview();
    if (!place) return;
    if (!this.documents.changeOf(place.target)) return following && this.enter(following, 1);
    if (this.documents.changeOf(place.target)?.revision === stop.change.revision) return;
    // Rejecting moves the lines below, and the cursor must not be put by a text that the editor has yet to read.
    await this.shownAfter(stop);
    const { stops } = await this.place();
    moveTo(place.editor, stops[stop.hunk ?? 0] ?? stops[0]);
  }

  /** Past a file's last hunk comes the next file, and past the last file the first. */
  async go(direction: Direction): Promise<void> {
    if (activeOverview()) {
      return vscode.commands.executeCommand(`multiDiffEditor.goTo${direction > 0 ? 'Next' : 'Previous'}Change`);
    }
    const { target, editor, stops, line } = await this.place();
    const stop = direction > 0 ? stops.find(({ first }) => first > line) : stops.findLast(({ last }) => last < line);
    if (stop) moveTo(editor, stop);
    else await this.enter(this.neighbour(target, direction) ?? target, direction);
  }

  private async enter(target: DiffTarget, direction: Direction): Promise<void> {
    const conversation = this.documents.conversationOf(target);
    const change = this.documents.changeOf(target);
    if (!conversation || !change) return;
    const line = stopsOf({ uri: diffUri(target, 'after'), change }).at(direction > 0 ? 0 : -1)?.first ?? 0;
    await this.tabs.open(conversation, target, new vscode.Range(line, 0, line, 0));
  }

  private neighbour(target: DiffTarget, direction: Direction): DiffTarget | undefined {
    const changes = [...(this.documents.conversationOf(target)?.view.changes.values() ?? [])];
    const paths = changes.filter(({ stage }) => stage === target.stage).map(({ path }) => path);
    const path = paths.at((paths.indexOf(target.path) + direction) % paths.length);
    return path && path !== target.path ? { ...target, path } : undefined;
  }

  /** What was just typed counts. */
  private async place(): Promise<Place> {
    const editor = vscode.window.activeTextEditor;
    const address = editor && addressOf(editor.document.uri);
    if (!address || address.target.stale) throw new Error(NO_DIFF);
    if (address.side === 'before') throw new Error('Put the cursor on the right side of the diff first.');
    const [{ target }, { uri }] = [address, editor.document];
    await this.documents.conversationOf(target)?.review.settled();
    await this.documents.catchUp(uri);
    const seen = seenIn(this.documents, uri);
    return { target, editor, stops: seen ? stopsOf(seen) : [], line: editor.selection.active.line };
  }

  private shownAfter({ uri, change }: Stop): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (this.documents.changeShown(uri)?.revision === change.revision) return;
        listener.dispose();
        resolve();
      };
      const listener = this.documents.onDidShow(check);
      check();
    });
  }
}

function moveTo(editor: vscode.TextEditor, stop: Stop | undefined): void {
  if (!stop) return;
  editor.selection = new vscode.Selection(stop.first, 0, stop.first, 0);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}
