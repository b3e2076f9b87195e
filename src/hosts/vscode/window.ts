import * as vscode from 'vscode';
import { Agent } from '../../compose';
import type { PanelOptions, Remembered } from '../panel/controller';
import { OpenConversations } from '../panel/conversations';
import { ChatPanel } from './chat-panel';
import { Chats } from './chats';
import { Credentials } from './credentials';
import { Diffs } from './diffs';
import { editorPort } from './editor';
import { EditorActions } from './editor-actions';
import { EditorContext } from './editor-context';
import { editorSources } from './editor-sources';
import { hostHandlers } from './host-commands';
import { editorChoices, Keys } from './keys';
import { languageServices } from './language/services';
import { CHAT_VIEW } from './names';
import type { Listen } from './page';
import { PlanDocuments } from './plan-documents';
import { watchReviewedFiles } from './review-watch';
import { findRipgrep } from './ripgrep';
import { watchSettings } from './settings-watch';
import { Status } from './status';
import { watchTuning } from './tuning';
import { chooseWorkingFolder, orderedRoots } from './working-folder';

const HOW_TO_CONNECT =
  'Run "Redline: Set API Key" with a key from platform.claude.com; a Claude subscription is not an API key.';

/** Everything that Redline holds in one VS Code window, wired together. */
export class RedlineWindow {
  readonly conversations: OpenConversations;
  readonly keys: Keys;
  readonly diffs: Diffs;
  readonly plans: PlanDocuments;
  readonly chat: ChatPanel;
  readonly chats: Chats;
  readonly editorActions: EditorActions;
  private readonly editorContext: EditorContext;
  private readonly agent: Agent;
  private readonly status: Status;

  constructor(
    private readonly context: vscode.ExtensionContext,
    diffChanged: vscode.EventEmitter<vscode.FileChangeEvent[]>,
  ) {
    const credentials = new Credentials(context.secrets);
    // Before any other listener, which would read the old key.
    context.subscriptions.push(context.secrets.onDidChange(() => credentials.forget()));
    this.agent = createAgent(credentials, context);
    this.keys = new Keys(credentials, context.secrets, this.agent.model);
    this.editorContext = new EditorContext(this.agent, (target) => this.diffs.documents.changeOf(target));
    this.conversations = new OpenConversations(this.agent);
    const remembered = (): Remembered => context.workspaceState.get(CHAT_VIEW, {});
    this.chat = this.createPanel(() => vscode.commands.executeCommand(`${CHAT_VIEW}.focus`), {
      remembered: remembered(),
      remember: (value) => void context.workspaceState.update(CHAT_VIEW, value),
    });
    this.editorActions = new EditorActions(this.chat, this.editorContext, this.agent);
    const restored = this.chat.controller.conversation();
    this.diffs = new Diffs(this.conversations, this.agent.paths, restored, diffChanged);
    this.plans = new PlanDocuments(this.conversations);
    this.status = new Status(this.conversations);
    this.chats = new Chats({
      conversations: this.conversations,
      sideBar: this.chat,
      extensionUri: context.extensionUri,
      // VS Code itself remembers what a tab shows.
      createPanel: (conversationId, reveal) =>
        this.createPanel(reveal, { remembered: { ...remembered(), conversationId }, remember: () => {} }),
      countUnseen: (unseen) => this.status.countUnseen(unseen),
    });
    context.subscriptions.push(
      this.chat,
      this.chats,
      this.diffs,
      this.plans,
      this.status,
      watchSettings(this.conversations),
      this.keys.watch(() => this.conversations.all().forEach((conversation) => void conversation.refreshModels())),
      watchReviewedFiles(this.conversations, this.agent.paths),
      vscode.workspace.onDidChangeWorkspaceFolders(() =>
        this.agent.paths.setRoots(orderedRoots(context.workspaceState)),
      ),
    );
  }

  showIn(view: vscode.WebviewView, listen: Listen): void {
    this.chat.attach(view, listen);
    view.onDidChangeVisibility(() => this.chats.changed());
    this.status.showBadgeOn(view);
  }

  chooseWorkingFolder(): Promise<void> {
    return chooseWorkingFolder(this.context.workspaceState);
  }

  async stop(): Promise<void> {
    await Promise.all(this.conversations.all().map((conversation) => conversation.handle({ type: 'stop' })));
  }

  private createPanel(
    reveal: () => Thenable<unknown>,
    memory: Pick<PanelOptions, 'remembered' | 'remember'>,
  ): ChatPanel {
    const { agent, conversations, keys } = this;
    const panel: ChatPanel = new ChatPanel({
      agent,
      conversations,
      keys,
      reveal,
      editorContext: this.editorContext,
      remembered: memory.remembered,
      remember: (remembered) => {
        memory.remember(remembered);
        this.chats.changed();
      },
      hostHandlers: hostHandlers({
        keys,
        paths: agent.paths,
        conversation: () => panel.controller.conversation(),
        openDiff: (conversation, request) => this.diffs.tabs.open(conversation, request),
        openTab: (id) => this.chats.openTab(id),
        markdownOf: async (id = panel.controller.shownStatus!.id) =>
          (await import('../panel/export')).markdownOf(agent, id),
        focusChanged: (focused) => {
          panel.focused = focused;
          this.status.markSeen();
        },
      }),
    });
    return panel;
  }
}

function createAgent(
  credentials: Credentials,
  { subscriptions, secrets, workspaceState }: vscode.ExtensionContext,
): Agent {
  const ripgrep = (): Promise<string> => Promise.resolve().then(() => findRipgrep(vscode.env.appRoot, process.env));
  return new Agent({
    roots: orderedRoots(workspaceState),
    env: process.env,
    preferredEnvironment: 'login',
    interactive: true,
    trusted: () => vscode.workspace.isTrusted,
    editor: editorPort,
    secrets,
    howToConnect: HOW_TO_CONNECT,
    choices: editorChoices(credentials),
    ripgrep,
    language: languageServices(ripgrep, subscriptions),
    sources: editorSources,
    tuning: watchTuning(subscriptions),
    saveBeforeCommands: () => settings().get('saveBeforeCommands', true),
  });
}

function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration('redline');
}
