import type { Mode } from './modes';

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

export interface RuleEntry {
  verdict: Verdict;
  text: string;
  scope: SettingsScope | 'conversation';
  /** Empty for a rule that stands in no file. */
  file: string;
}

export interface Denial {
  /** The id of the call, and of its transcript row. */
  id: string;
  tool: string;
  subject: string;
  reason: string;
  /** Whether `retryDenied` can let it through. It cannot overrule a deny rule, plan mode or Restricted Mode. */
  retriable: boolean;
}

/** Part of a conversation's status. Brought up to date when a conversation opens, at every step and call, and by `refreshPermissions`. */
export interface PermissionStatus {
  /** The modes that `setMode` takes now. Bypass needs an opt-in, and settings can remove it and auto. */
  modes: Mode[];
  /** The other modes, each with what keeps it off. */
  refusedModes: { mode: Mode; reason: string }[];
  /** While there are any, show a card that blocks nothing; `trustFolder` approves them. */
  untrusted: TrustItem[];
  /** The rules in force, the strongest source first. */
  rules: RuleEntry[];
  /** Folders that count as workspace through `addDirectory`, `--add-dir` or `additionalDirectories`. */
  directories: string[];
  /** Newest first. */
  recentlyDenied: Denial[];
  /** Auto mode has blocked too often, and asks until the user allows a call. */
  autoPaused: boolean;
}

export const INITIAL_PERMISSION_STATUS: PermissionStatus = {
  modes: [],
  refusedModes: [],
  untrusted: [],
  rules: [],
  directories: [],
  recentlyDenied: [],
  autoPaused: false,
};
