import type { Model } from '../agent/model/model';
import type { EditorChoices } from '../agent/model/routes';
import type { PolicySource } from '../agent/permissions/policy-source';
import type { Tuning } from '../agent/tuning';
import type { Extensions } from '../context/extensions';
import type { McpPlaces } from '../context/mcp/config';
import type { SettingsLoader } from '../context/settings/loader';
import type { Values } from '../protocol/values';
import type { ConversationStore } from '../store/conversations';
import type { TrustStore } from '../store/trust';
import type { SecretStore } from '../tools/mcp/secrets';
import type { McpServers } from '../tools/mcp/servers';
import type { Editor } from '../workspace/editor';
import type { EditorSources } from '../workspace/editor-sources';
import type { LanguageServices } from '../workspace/language';
import type { Paths } from '../workspace/paths';

/** What a way in supplies. */
export interface Host {
  roots: string[];
  env: NodeJS.ProcessEnv;
  /** Which wins where the login shell's environment and `env` differ. */
  preferredEnvironment: 'inherited' | 'login';
  /** Whether there is a person to ask. */
  interactive: boolean;
  /** False in Restricted Mode. */
  trusted: () => boolean;
  editor: Editor;
  language?: LanguageServices;
  sources?: EditorSources;
  /** Advice for a user without a key. */
  howToConnect: string;
  choices?: EditorChoices;
  ripgrep: () => Promise<string>;
  saveBeforeCommands: () => boolean;
  /** The user's settings, where they differ from the defaults. */
  tuning?: () => Partial<Tuning>;
  /** Where an administrator's settings lie, if not in the system's usual place. */
  managedFolder?: string;
  /** Flags, in the shape of a settings file. */
  commandLine?: Values;
  mcpFlags?: McpPlaces['flags'];
  /** Where sign-ins are kept, if not in private files. */
  secrets?: SecretStore;
  /** How long a request waits for git and the file tree, if not the default. */
  contextWaitMs?: number;
}

/** What the conversations of one host have in common. */
export interface Shared {
  host: Host;
  model: Model;
  paths: Paths;
  store: ConversationStore;
  settings: SettingsLoader;
  trust: TrustStore;
  policies: PolicySource;
  mcp: McpServers;
  extensions: Extensions;
  redlineHome: string;
  claudeHome: string;
  /** For Redline's own helpers, such as git. */
  childEnv: NodeJS.ProcessEnv;
  /** For the agent's commands. */
  commandEnv: () => Promise<NodeJS.ProcessEnv>;
}
