import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Conversation } from '../../../agent/conversation';
import type { FileChange, Stage } from '../../../protocol/changes';
import type { CommandOf } from '../../../protocol/commands';
import type { Paths } from '../../../workspace/paths';
import type { OpenConversations } from '../../panel/conversations';
import { uriOf } from '../documents';
import { addressOf, diffUri, type DiffTarget } from './address';
import type { DiffDocuments } from './documents';

export type DiffRequest = Omit<CommandOf<'openDiff'>, 'type'>;
type Verdict = CommandOf<'decide'>['verdict'];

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

  constructor(
    private readonly documents: DiffDocuments,
    private readonly paths: Paths,
    conversations: OpenConversations,
    restored: Promise<unknown>,
  ) {
    this.tidied = restored;
    this.listeners = vscode.Disposable.from(
      { dispose: conversations.onActivity(() => this.closeDecided()) },
      vscode.window.tabGroups.onDidChangeTabs(announceOverview),
      vscode.window.tabGroups.onDidChangeTabGroups(announceOverview),
    );
  }

  async open(conversation: Conversation, { stage, path, stale = false }: DiffRequest): Promise<void> {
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
      return vscode.commands.executeCommand('vscode.diff', first.before, first.after, titleOf(first.change, stale));
    }
    await close(allTabs().filter((tab) => overviewStage(tab) === stage));
    this.overviews[stage] = diffs.map(({ after }) => after);
    const rows = diffs.map(({ change, before, after }) => [uriOf(change.path), before, after]);
    await vscode.commands.executeCommand('vscode.changes', OVERVIEW_TITLES[stage], rows);
  }

  /** `given` is the address that a title bar's button passes; a key or the palette means the active tab. */
  async decideFile(verdict: Verdict, given: unknown): Promise<void> {
    const uri = given instanceof vscode.Uri ? given : rightSideOf(vscode.window.tabGroups.activeTabGroup.activeTab);
    await this.decide(uri ? [uri] : [], verdict, false);
  }

  /** Decides the files in the overview, and none that were staged after it opened. */
  async decideAll(stage: Stage, verdict: Verdict): Promise<void> {
    const isOpen = allTabs().some((tab) => overviewStage(tab) === stage);
    await this.decide(isOpen ? this.overviews[stage] : [], verdict, true);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async decide(uris: vscode.Uri[], verdict: Verdict, all: boolean): Promise<void> {
    const shown = uris.flatMap((uri) => {
      const [target, revision] = [this.undecidedTarget(uri), this.documents.revisionShown(uri)];
      return target && !target.stale && revision ? { ...target, revision } : [];
    });
    const [first] = shown;
    const conversation = first && this.documents.conversationOf(first);
    if (!conversation) throw new Error("Open one of Redline's diffs first.");
    const files = shown.map(({ path, revision }) => ({ path, revision }));
    // The reason for a refusal goes into the transcript, which may be out of sight.
    const stopListening = conversation.subscribe((event) => {
      if (event.type === 'item' && event.item.kind === 'notice' && event.item.level === 'error') {
        void vscode.window.showErrorMessage(event.item.text);
      }
    });
    await conversation.handle({ type: 'decide', stage: first.stage, verdict, files, all });
    stopListening();
  }

  private undecidedTarget(uri: vscode.Uri): DiffTarget | undefined {
    const target = addressOf(uri)?.target;
    return target && this.documents.changeOf(target) && target;
  }

  /** One pass at a time, since closing a tab twice is an error. */
  private closeDecided(): void {
    const isDecided = (tab: vscode.Tab): boolean => {
      const stage = overviewStage(tab);
      const uris = stage ? this.overviews[stage] : rightSideOf(tab);
      return uris !== undefined && ![uris].flat().some((uri) => this.undecidedTarget(uri));
    };
    // It fails only when the user has just closed the tab.
    this.tidied = this.tidied.then(() => close(allTabs().filter(isDecided))).catch(() => {});
  }
}

function titleOf({ path, stage, kind, movedFromLabel }: FileChange, stale: boolean): string {
  const what = { edit: 'change', create: 'new file', delete: 'deletion', move: `move from ${movedFromLabel}` }[kind];
  return `${basename(path).replace(/^untitled:/, '')} (${stale ? 'colliding' : stage} ${what})`;
}

function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

async function close(tabs: vscode.Tab[]): Promise<void> {
  if (tabs.length > 0) await vscode.window.tabGroups.close(tabs, true);
}

function rightSideOf(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  return tab?.input instanceof vscode.TabInputTextDiff && addressOf(tab.input.modified)
    ? tab.input.modified
    : undefined;
}

function overviewStage(tab: vscode.Tab | undefined): Stage | undefined {
  if (tab?.input instanceof vscode.TabInputText) return undefined;
  return (['pending', 'applied'] as const).find((stage) => tab?.label.startsWith(OVERVIEW_TITLES[stage]));
}

/** For the `when` clauses of an overview's buttons. */
function announceOverview(): void {
  const stage = overviewStage(vscode.window.tabGroups.activeTabGroup.activeTab);
  void vscode.commands.executeCommand('setContext', 'redline.overview', stage);
}
