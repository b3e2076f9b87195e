/** Lines and characters count from 1. */
export interface Place {
  path: string;
  line: number;
  character: number;
}

export interface Problem extends Place {
  severity: 'error' | 'warning';
  source: string;
  code: string;
  message: string;
}

/** By path. A file whose service did not answer in time is `unsettled`, which says nothing of its problems. */
export type Findings = Map<string, Problem[] | 'unsettled'>;

export interface CheckOptions {
  patienceMs: number;
  /** Files were created or removed, which a service learns only from its own watcher. */
  filesCameOrWent?: boolean;
}

/** What a query found: a place, a text such as a symbol's name, or both. */
export interface Finding {
  place?: Place;
  text?: string;
}

export const QUERIES = [
  'goToDefinition',
  'goToImplementation',
  'findReferences',
  'hover',
  'documentSymbol',
  'workspaceSymbol',
  'incomingCalls',
  'outgoingCalls',
] as const;
export type Query = (typeof QUERIES)[number];

export interface Replacement extends Place {
  oldText: string;
  newText: string;
}

/** The editor's language services. They see buffers and the disk, never a staged edit. */
export interface LanguageServices {
  /** The other files in which a change to these is likely to show. */
  dependents(paths: string[]): Promise<string[]>;
  /** Has an entry for each of these files that a service covers, and for others that one reports on unasked. */
  check(paths: string[], options: CheckOptions): Promise<Findings>;
  /** `name` is what `workspaceSymbol` looks for. */
  query(query: Query, place: Place, name: string): Promise<Finding[]>;
  rename(place: Place, newName: string): Promise<Replacement[]>;
  /** Shows a file, and leaves the focus where it is. */
  show(path: string, line: number | undefined): Promise<void>;
}

export function describeProblem(label: string, { line, character, severity, source, code, message }: Problem): string {
  const origin = [source, code].filter(Boolean).join(' ');
  return `${label}:${line}:${character} ${severity}${origin && ` (${origin})`}: ${message.slice(0, 600)}`;
}
