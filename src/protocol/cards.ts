/** What a tool call shows the user in place of its plain line. */
export type ToolCard =
  | { kind: 'findings'; findings: Finding[] }
  | { kind: 'files'; caption?: string; files: { path: string; label: string }[] }
  | { kind: 'artifact'; title: string; format: 'html' | 'markdown'; text: string };

export interface Finding {
  file: string;
  line?: number;
  summary: string;
  failure_scenario: string;
  severity?: string;
}

/** A web page that a call drew on. */
export interface Source {
  title: string;
  url: string;
}
