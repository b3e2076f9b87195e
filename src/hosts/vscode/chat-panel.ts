import * as vscode from 'vscode';
import type { Command } from '../../protocol/commands';
import { PanelController, type PanelOptions } from '../panel/controller';
import type { EditorContext } from './editor-context';
import { EditorFollower } from './follow-editor';
import type { Keys } from './keys';
import type { Listen } from './page';
import { workingFolderNote } from './working-folder';

export interface ChatPanelOptions extends Omit<PanelOptions, 'post'> {
  editorContext: EditorContext;
  keys: Keys;
  /** Brings the panel's frame on screen and gives it the focus. */
  reveal: () => Thenable<unknown>;
}

/** A side bar's view or an editor's tab. */
type Frame = Pick<vscode.WebviewView, 'webview' | 'onDidDispose' | 'visible'>;

/** One chat. It outlives its frame, which VS Code destroys and makes again as it likes. */
export class ChatPanel {
  readonly controller: PanelController;
  focused = false;
  private attached?: { frame: Frame; follower: EditorFollower };
  private inbox: Promise<unknown> = Promise.resolve();
  private readonly listeners: vscode.Disposable;

  constructor(private readonly options: ChatPanelOptions) {
    const controller = new PanelController({
      ...options,
      post: (events) => void this.attached?.frame.webview.postMessage(events),
    });
    this.controller = controller;
    controller.update({
      restricted: !vscode.workspace.isTrusted,
      banner: process.env.REDLINE_BANNER || workingFolderNote(options.agent.paths.roots) || null,
    });
    const showSettings = (): void => {
      const settings = vscode.workspace.getConfiguration('redline');
      controller.update({ fontSize: settings.get('fontSize'), sendWithCtrlEnter: settings.get('sendWithCtrlEnter') });
    };
    showSettings();
    this.listeners = vscode.Disposable.from(
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('redline') && showSettings()),
      options.keys.watch((connected) => controller.update({ connected })),
      vscode.workspace.onDidGrantWorkspaceTrust(() => controller.update({ restricted: false })),
    );
  }

  get visible(): boolean {
    return this.attached?.frame.visible ?? false;
  }

  attach(frame: Frame, listen: Listen): void {
    this.detach();
    const follower = new EditorFollower(() => this.followEditor());
    this.attached = { frame, follower };
    const messages = listen((message) => this.receive(message));
    frame.onDidDispose(() => {
      messages.dispose();
      if (this.attached?.frame === frame) this.detach();
    });
  }

  /** Hands messages on in order. One that sends waits until its context is the editor's of this moment. */
  receive(message: unknown): void {
    this.inbox = this.inbox.then(async () => {
      if ((message as Partial<Command> | null)?.type === 'send') await this.attached?.follower.catchUp();
      void this.controller.receive(message);
    });
  }

  async focus(): Promise<void> {
    await this.options.reveal();
    this.controller.tell({ type: 'focusInput' });
  }

  async toggleFocus(): Promise<void> {
    if (!this.focused || !this.attached?.frame.visible) return this.focus();
    await vscode.commands.executeCommand('workbench.action.focusActiveEditorGroup');
  }

  async askAboutSelection(): Promise<void> {
    for (const attachment of this.options.editorContext.selections()) await this.controller.pinSelection(attachment);
    await this.focus();
  }

  async askAboutTerminal(text: string): Promise<void> {
    if (!text.trim()) throw new Error('Redline has seen no command in this terminal. Select the text that you mean.');
    this.controller.pin({ kind: 'text', label: 'Terminal output', text });
    await this.focus();
  }

  async insertMention(): Promise<void> {
    const mention = this.options.editorContext.mention();
    if (mention) this.controller.tell({ type: 'insertText', text: `${mention} ` });
    await this.focus();
  }

  async newConversation(): Promise<void> {
    await this.controller.receive({ type: 'newConversation' });
    await this.focus();
  }

  async showHistory(): Promise<void> {
    const revealed = this.options.reveal();
    // Its search field cannot take the focus while it is hidden.
    if (!this.visible) await revealed;
    this.controller.tell({ type: 'showScreen', screen: 'history' });
    await revealed;
  }

  dispose(): void {
    this.detach();
    this.listeners.dispose();
  }

  private detach(): void {
    this.attached?.follower.dispose();
    this.attached = undefined;
    this.focused = false;
    this.controller.detach();
  }

  private async followEditor(): Promise<void> {
    try {
      await this.controller.follow(await this.options.editorContext.ambient());
    } catch (error) {
      (await this.controller.conversation()).report(error);
    }
  }
}
