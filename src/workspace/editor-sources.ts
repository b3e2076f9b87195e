import type { Problem } from './language';

interface WorkspaceSymbol {
  name: string;
  path: string;
  startLine: number;
  endLine: number;
}

/** What only an editor can give to a mention. */
export interface EditorSources {
  symbols(query: string): Promise<WorkspaceSymbol[]>;
  problems(): Problem[];
  /** The last commands of the active terminal, with their output. Empty if none was seen. */
  terminal(): Promise<string>;
}
