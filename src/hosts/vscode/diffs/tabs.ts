import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Conversation } from '../../../agent/conversation';
import type { FileChange, Stage } from '../../../protocol/changes';
import type { CommandOf } from '../../../protocol/commands';
import type { Paths } from '../../../workspace/paths';
import type { OpenConversations } from '../../panel/conversations';
import { uriOf } from '../documents';
import { addressOf, diffUri, type DiffTarget } from './address';
import { askForReason, decide, NO_DIFF, seenIn, type Verdict } from './decisions';
import { kindOf } from './decorations';
import { documentOf, type DiffDocuments } from './documents';

export type DiffRequest = Omit<CommandOf<'openDiff'>, 'type'>;

/** An overview is the diff of a whole stage. The stable API tells nothing of such a tab but its label. */
const OVERVIEW_TITLES: Record<Stage, string> = {
  pending: 'Redline: pending changes',
  applied: 'Redline: applied changes',
};

/** Opens diffs when the user asks, takes the decisions made in them, and closes those that are decided. */
export class DiffTabs {
  /** The right-hand documents of each overview. */
  private readonly overviews: Record<Stage, vscode.Uri[]> = { pending: [], applied: [] };
  private readonly listeners: vscode.Disposable;
  private tidied: Promise<unknown>;
  private closing = false;
  private overviewInFront?: Stage;

  constructor(
    private readonly documents: DiffDocuments,
    private readonly paths: Paths,
    conversations: OpenConversations,
    restored: Promise<unknown>,
  ) {
    this.tidied = restored;
    this.listeners = vscode.Disposable.from(
      { dispose: conversations.onActivity(() => this.closeDecided()) },
      vscode.window.tabGroups.onDidChangeTabs(() => this.noticeActiveTab()),
      vscode.window.tabGroups.onDidChangeTabGroups(() => this.noticeActiveTab()),
    );
  }

  async open(
    conversation: Conversation,
    { stage, path, stale = false }: DiffRequest,
    selection?: vscode.Range,
  ): Promise<void> {
    const diffs = [...conversation.view.changes.values()]
      .filter((change) => change.stage === stage && (path === undefined || change.path === path))
      .map((change) => {
        const target = { conversationId: conversation.id, stage, path: change.path, stale };
        // Two names are what makes the editor show a move.
        const origin = change.movedFromLabel && this.paths.resolve(change.movedFromLabel).real;
        return { change, before: diffUri(target, 'before', origin), after: diffUri(target, 'after') };
      });
    const [first] = diffs;
    if (!first) throw new Error('That change is no longer under review.');
    if (path !== undefined) {
      const title = titleOf(first.change, stale);
      // `override` asks for the text editor. That of an image or a notebook has no hunks, and takes no decision.
      return vscode.commands.executeCommand('vscode.diff', first.before, first.after, title, {
        selection,
        override: true,
      });
    }
    await this.close((tab) => overviewStage(tab) === stage);
    this.overviews[stage] = diffs.map(({ after }) => after);
    const rows = diffs.map(({ change, before, after }) => [uriOf(change.path), before, after]);
    await vscode.commands.executeCommand('vscode.changes', OVERVIEW_TITLES[stage], rows);
  }

  /** `given` is the address that a title bar's button passes; a key or the palette means the active tab. */
  async decideFile(verdict: Verdict, given: unknown, { withReason = false } = {}): Promise<void> {
    const uri = given instanceof vscode.Uri ? given : rightSideOf(vscode.window.tabGroups.activeTabGroup.activeTab);
    const seen = uri && seenIn(this.documents, uri);
    if (!seen) throw new Error(NO_DIFF);
    const reason = withReason ? await askForReason(seen.change.label) : undefined;
    if (!withReason || reason !== undefined) await decide(this.documents, [seen], { verdict, reason });
  }

  /** Decides the files in the overview, and none that were staged after it opened. */
  async decideAll(stage: Stage, verdict: Verdict): Promise<void> {
    const uris = allTabs().some((tab) => overviewStage(tab) === stage) ? this.overviews[stage] : [];
    const seen = uris.flatMap((uri) => seenIn(this.documents, uri) ?? []);
    await decide(this.documents, seen, { verdict, all: true });
  }

  /**
   * An overview's list of files is fixed, and opening it anew takes the focus. So this is only for when the user has
   * just come to it, or acted in it.
   */
  async renewOverview(): Promise<void> {
    const stage = activeOverview();
    const targets = stage ? this.overviews[stage].map((uri) => addressOf(uri)!.target) : [];
    const conversation = targets[0] && this.documents.conversationOf(targets[0]);
    const undecided = targets.filter((target) => this.documents.changeOf(target));
    if (!stage || !conversation || undecided.length === 0) return;
    const staged = [...conversation.view.changes.values()].filter((change) => change.stage === stage);
    if (undecided.length < Math.max(targets.length, staged.length)) await this.open(conversation, { stage });
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private noticeActiveTab(): void {
    const stage = activeOverview();
    if (stage === this.overviewInFront) return;
    this.overviewInFront = stage;
    // For the `when` clauses of an overview's buttons and keys.
    void vscode.commands.executeCommand('setContext', 'redline.overview', stage);
    if (!this.closing) void this.renewOverview();
  }

  private async close(isWanted: (tab: vscode.Tab) => boolean): Promise<void> {
    const tabs = allTabs().filter(isWanted);
    if (tabs.length === 0) return;
    this.closing = true;
    try {
      // The review has the typing already, and the editor must not ask about it.
      const documents = tabs.flatMap((tab) => this.rightSidesOf(tab) ?? []).flatMap((uri) => documentOf(uri) ?? []);
      await Promise.all(documents.filter(({ version }) => version > 1).map((document) => document.save()));
      // The editor may have replaced its tab objects meanwhile.
      await vscode.window.tabGroups.close(allTabs().filter(isWanted), true);
    } finally {
      this.closing = false;
    }
  }

  /** Nothing for a tab that is not Redline's. */
  private rightSidesOf(tab: vscode.Tab): vscode.Uri[] | undefined {
    const [stage, uri] = [overviewStage(tab), rightSideOf(tab)];
    return stage ? this.overviews[stage] : uri && [uri];
  }

  private undecidedTarget(uri: vscode.Uri): DiffTarget | undefined {
    const target = addressOf(uri)?.target;
    return target && this.documents.changeOf(target) && target;
  }

  /** One pass at a time, since closing a tab twice is an error. */
  private closeDecided(): void {
    const isDecided = (tab: vscode.Tab): boolean =>
      this.rightSidesOf(tab)?.every((uri) => !this.undecidedTarget(uri)) ?? false;
    // It fails only when the user has just closed the tab.
    this.tidied = this.tidied.then(() => this.close(isDecided)).catch(() => {});
  }
}

function titleOf(change: FileChange, stale: boolean): string {
  return `${basename(change.path).replace(/^untitled:/, '')} (${stale ? 'colliding' : change.stage} ${kindOf(change)})`;
}

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

export function rightSideOf(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  return tab?.input instanceof vscode.TabInputTextDiff && addressOf(tab.input.modified)
    ? tab.input.modified
    : undefined;
}

function overviewStage(tab: vscode.Tab | undefined): Stage | undefined {
  if (tab?.input instanceof vscode.TabInputText) return undefined;
  return (['pending', 'applied'] as const).find((stage) => tab?.label.startsWith(OVERVIEW_TITLES[stage]));
}

export function activeOverview(): Stage | undefined {
  return overviewStage(vscode.window.tabGroups.activeTabGroup.activeTab);
}
