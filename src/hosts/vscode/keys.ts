import * as vscode from 'vscode';
import { connectionProblem } from '../../agent/model/connection';
import type { Credentials } from './credentials';

/** Where the user gives and removes an API key. It is typed into VS Code's own box, so the panel never holds it. */
export class Keys {
  constructor(
    private readonly credentials: Credentials,
    private readonly secrets: vscode.SecretStorage,
  ) {}

  async ask(): Promise<void> {
    // Fixed before asking: the key belongs to the server that the box named.
    const baseUrl = this.credentials.baseUrl();
    const typed = await vscode.window.showInputBox({
      title: `API key for ${new URL(baseUrl).origin}`,
      prompt: "It is kept in VS Code's secret storage and sent to this server only.",
      password: true,
      ignoreFocusOut: true,
      validateInput: (text) =>
        text.trim() ? connectionProblem({ baseUrl, credential: { apiKey: text.trim() } }) : undefined,
    });
    if (typed?.trim()) await this.credentials.store(baseUrl, typed.trim());
  }

  async remove(): Promise<void> {
    const baseUrl = this.credentials.baseUrl();
    const { origin } = new URL(baseUrl);
    const removed = await this.credentials.remove(baseUrl);
    const outcome = removed ? `The API key for ${origin} is removed.` : `No API key is stored for ${origin}.`;
    const rest = (await this.credentials.connection()) ? ' Redline uses the key in its environment.' : '';
    void vscode.window.showInformationMessage(outcome + rest);
  }

  /** Tells whether there is a key to send, now and whenever that may have changed. */
  watch(listener: (connected: boolean) => void): vscode.Disposable {
    let latest = 0;
    const check = async (): Promise<void> => {
      const turn = ++latest;
      const connection = await this.credentials.connection().catch(() => undefined);
      if (turn === latest) listener(connection !== undefined);
    };
    void check();
    return vscode.Disposable.from(
      this.secrets.onDidChange(check),
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('redline.baseUrl') && check()),
    );
  }
}
