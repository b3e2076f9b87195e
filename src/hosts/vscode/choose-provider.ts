import * as vscode from 'vscode';
import { addressProblem } from '../../agent/model/connection';
import type { Providers } from '../../agent/model/providers';
import { modelInfo } from '../../protocol/models';
import { PROVIDERS, type ProviderId } from '../../protocol/providers';
import { counted, messageOf } from '../../protocol/wording';

const GOOD_NEWS_MS = 15_000;

const CHECK_TIMEOUT_MS = 30_000;
const NOTES: Record<ProviderId, string> = {
  anthropic: 'With an API key',
  vscode: 'Such as GitHub Copilot’s; needs no key',
  ollama: 'On your own machine',
  lmstudio: 'On your own machine',
  llamacpp: 'On your own machine',
  openrouter: 'With an OpenRouter key',
  litellm: 'Your team’s gateway',
  bedrock: 'With your AWS profile or keys',
  vertex: 'With your gcloud sign-in',
  foundry: 'With a Foundry key in the environment',
};

/** Asks for a provider and what it needs, saves the choice, and checks that it answers. */
export async function chooseProvider(
  providers: Providers,
  askKey: (baseUrl: string) => Promise<unknown>,
): Promise<void> {
  const items = (Object.keys(PROVIDERS) as ProviderId[]).map((id) => ({
    id,
    label: PROVIDERS[id].name,
    description: NOTES[id],
  }));
  const picked = await vscode.window.showQuickPick(items, { title: 'Where should Redline get its model?' });
  if (!picked) return;
  const { usualUrl } = PROVIDERS[picked.id];
  const current = await providers.routes.target().catch(() => undefined);
  const isSame = current?.provider === picked.id;
  const address =
    usualUrl &&
    (await vscode.window.showInputBox({
      title: `Address of ${PROVIDERS[picked.id].name}`,
      value: isSame ? current.baseUrl : usualUrl,
      ignoreFocusOut: true,
      validateInput: (text) => addressProblem(text.trim()),
    }));
  if (usualUrl && !address) return;
  const settings = vscode.workspace.getConfiguration('redline');
  if (address || !isSame) await settings.update('baseUrl', address?.trim(), vscode.ConfigurationTarget.Global);
  await settings.update('provider', picked.id, vscode.ConfigurationTarget.Global);
  if (['anthropic', 'openrouter', 'litellm'].includes(picked.id))
    await askKey((await providers.routes.target()).baseUrl);
  await checkConnection(providers, picked.id);
}

/** Tells the user whether the provider answers. */
export async function checkConnection(providers: Providers, provider: ProviderId): Promise<void> {
  const { name } = PROVIDERS[provider];
  // Good news goes to the status bar: a notification would cover the input just as the user turns to it.
  const progress = { location: vscode.ProgressLocation.Window, title: `Checking ${name}…` };
  try {
    const found = await vscode.window.withProgress(progress, () => check(providers));
    vscode.window.setStatusBarMessage(`$(check) Redline is connected to ${name}${found}.`, GOOD_NEWS_MS);
  } catch (error) {
    // In a notification, a server's words could otherwise form a link that runs a command.
    void vscode.window.showErrorMessage(`Redline cannot use ${name} yet. ${messageOf(error).replaceAll('](', '] (')}`);
  }
}

async function check(providers: Providers): Promise<string> {
  const { models } = await providers.offer();
  if (models?.length === 0) throw new Error('It lists no model.');
  if (models) return `, with ${counted(models.length, 'model')}`;
  await providers.stream(
    {
      model: modelInfo('haiku').id,
      effort: 'low',
      system: 'Reply "OK".',
      tools: [],
      messages: [{ role: 'user', content: 'Ready?' }],
    },
    AbortSignal.timeout(CHECK_TIMEOUT_MS),
    () => {},
  );
  return '';
}
