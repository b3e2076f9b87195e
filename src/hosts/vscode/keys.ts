import * as vscode from 'vscode';
import { connectionProblem } from '../../agent/model/connection';
import type { Providers } from '../../agent/model/providers';
import type { EditorChoices } from '../../agent/model/routes';
import { PROVIDERS } from '../../protocol/providers';
import type { Credentials } from './credentials';

export function editorChoices(credentials: Credentials): EditorChoices {
  const setting = (name: string): string => vscode.workspace.getConfiguration('redline').get(name, '');
  return {
    provider: () => setting('provider'),
    baseUrl: () => setting('baseUrl'),
    storedKey: (baseUrl) => credentials.get(baseUrl),
    languageModels: {
      key: 'vscode',
      open: async () => (await import('./language-models')).editorModel,
      models: async () => (await import('./language-models')).listEditorModels(),
    },
  };
}

/** Where the user gives and removes an API key. It is typed into VS Code's own box, so the panel never holds it. */
export class Keys {
  constructor(
    private readonly credentials: Credentials,
    private readonly secrets: vscode.SecretStorage,
    private readonly providers: Providers,
  ) {}

  async ask(): Promise<void> {
    // Fixed before asking: the key belongs to the server that the box named.
    const { provider, baseUrl } = await this.providers.routes.target();
    if (provider !== 'anthropic' && !PROVIDERS[provider].usualUrl) return this.chooseProvider();
    if (await this.askFor(baseUrl)) await (await import('./choose-provider')).checkConnection(this.providers, provider);
  }

  async chooseProvider(): Promise<void> {
    const { chooseProvider } = await import('./choose-provider');
    await chooseProvider(this.providers, (baseUrl) => this.askFor(baseUrl));
  }

  async remove(): Promise<void> {
    const { provider, baseUrl } = await this.providers.routes.target();
    const { origin } = new URL(baseUrl);
    const removed = await this.credentials.remove(baseUrl);
    const outcome = removed ? `The API key for ${origin} is removed.` : `No API key is stored for ${origin}.`;
    const inherits = provider === 'anthropic' && (await this.isConnected());
    void vscode.window.showInformationMessage(outcome + (inherits ? ' Redline uses the key in its environment.' : ''));
  }

  /** Tells whether there is a way to a model, now and whenever that may have changed. */
  watch(listener: (connected: boolean) => void): vscode.Disposable {
    let latest = 0;
    const check = async (): Promise<void> => {
      const turn = ++latest;
      const connected = await this.isConnected();
      if (turn === latest) listener(connected);
    };
    void check();
    return vscode.Disposable.from(
      this.secrets.onDidChange(check),
      vscode.workspace.onDidSaveTextDocument(({ fileName }) => fileName.endsWith('settings.json') && check()),
      vscode.lm.onDidChangeChatModels(check),
      vscode.workspace.onDidChangeConfiguration(
        (event) => ['redline.baseUrl', 'redline.provider'].some((name) => event.affectsConfiguration(name)) && check(),
      ),
    );
  }

  private isConnected(): Promise<boolean> {
    return this.providers.route().then(
      () => true,
      () => false,
    );
  }

  /** Whether a key was given. */
  private async askFor(baseUrl: string): Promise<boolean> {
    const typed = await vscode.window.showInputBox({
      title: `API key for ${new URL(baseUrl).origin}`,
      prompt: "It is kept in VS Code's secret storage and sent to this server only.",
      password: true,
      ignoreFocusOut: true,
      validateInput: (text) =>
        text.trim() ? connectionProblem({ baseUrl, credential: { apiKey: text.trim() } }) : undefined,
    });
    const key = typed?.trim();
    if (key) await this.credentials.store(baseUrl, key);
    return Boolean(key);
  }
}
