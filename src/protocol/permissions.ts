export const VERDICTS = ['deny', 'ask', 'allow'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** Where settings come from, the strongest first. */
export type SettingsScope = 'managed' | 'commandLine' | 'local' | 'project' | 'user';

/** One part of a repository's configuration that waits until the user has looked at it. */
export interface TrustItem {
  /** Names exactly this content of this file, so that approving it approves nothing else. */
  fingerprint: string;
  file: string;
  /** Such as "Allow rule", "Hook" or "MCP server". */
  kind: string;
  /** What it says, in full. It comes from the repository: show it as text. */
  text: string;
}
