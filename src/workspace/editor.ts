export interface OpenDocument {
  readonly text: string;
  readonly dirty: boolean;
  readonly lineEnd: '\n' | '\r\n';
}

/** A write may come with `after` alone. The path may be a folder's. */
export type WriteListener = (path: string, moment: 'before' | 'after') => void;

/** The editor's buffers, by real path. An untitled buffer's path is `untitled:` and its name. */
export interface Editor {
  document(path: string): OpenDocument | undefined;
  /** The encoding that the editor opens this file with. */
  encoding(path: string): string | undefined;
  unsavedPaths(): string[];
  /** Changes an open document in one undoable step, and saves it unless it is untitled. */
  replace(path: string, text: string): Promise<void>;
  save(path: string): Promise<void>;
  /** Hears of what is written through the editor, until what this gives is called. */
  onUserWrite?(listener: WriteListener): () => void;
}

/** For hosts with no editor. */
export const NO_EDITOR: Editor = {
  document: () => undefined,
  encoding: () => undefined,
  unsavedPaths: () => [],
  replace: () => Promise.reject(new Error('No document is open.')),
  save: () => Promise.resolve(),
};
