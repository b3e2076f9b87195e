/** Where the user can save a server. */
export const SAVED_SCOPES = ['local', 'project', 'user'] as const;
export type SavedScope = (typeof SAVED_SCOPES)[number];
export type McpScope = SavedScope | 'managed' | 'commandLine' | 'plugin';

export type McpState = 'connecting' | 'connected' | 'failed' | 'needsSignIn' | 'disabled' | 'untrusted' | 'blocked';

export interface McpServerStatus {
  name: string;
  scope: McpScope;
  /** Empty for a server that stands in no file. */
  file: string;
  /** The command or address as it is written, so without the values of its variables. */
  target: string;
  state: McpState;
  /** Why it is not connected. */
  error?: string;
  warnings: string[];
  tools: string[];
  /** The end of what its process wrote there. */
  stderr: string;
  signedIn: boolean;
  /** The page to visit while a sign-in is under way. */
  signInUrl?: string;
}

export interface McpStatus {
  servers: McpServerStatus[];
  /** Files that could not be read. One `ofSettings` is among the settings' problems too, and is reported there. */
  problems: { text: string; file: string; line?: number; ofSettings?: boolean }[];
  /** Why the last change was not made. A notice would lie hidden under the screen. */
  refusal?: string;
}

/** What "Add a browser" adds. The version is the one that the tests drive. */
export const BROWSER_SERVER = { name: 'playwright', target: 'npx -y @playwright/mcp@0.0.88 --isolated' };

export function isSavedScope(scope: McpScope): scope is SavedScope {
  return SAVED_SCOPES.some((saved) => saved === scope);
}
