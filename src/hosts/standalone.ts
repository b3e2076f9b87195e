import type { Host } from '../compose';
import { NO_EDITOR } from '../workspace/editor';

const HOW_TO_CONNECT =
  'Set ANTHROPIC_API_KEY to a key from platform.claude.com; a Claude subscription is not an API key.';

/** What the terminal, the SDK and the browser host have in common: one folder, an environment, and no editor. */
export function standaloneHost(folder: string, env: NodeJS.ProcessEnv, interactive: boolean): Host {
  return {
    roots: [folder],
    env,
    preferredEnvironment: 'inherited',
    interactive,
    trusted: () => true,
    editor: NO_EDITOR,
    howToConnect: HOW_TO_CONNECT,
    ripgrep: async () => (await import('@vscode/ripgrep')).rgPath,
    saveBeforeCommands: () => false,
  };
}
