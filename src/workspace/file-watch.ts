import { stampOf } from './disk';
import type { Editor } from './editor';
import { LiveFiles } from './live-files';
import { isUntitled, type Paths } from './paths';

/** `null` stands for no file. */
export interface OutsideChange {
  path: string;
  before: string | null;
  after: string | null;
}

interface Watched {
  stamp: string;
  text: string | null;
}

/** Tells what others did to the watched files from what Redline did, by looking before and after its own deeds. */
export class FileWatch {
  private readonly files: LiveFiles;
  private readonly watched = new Map<string, Watched>();
  private changes: OutsideChange[] = [];

  constructor(
    private readonly editor: Editor,
    paths: Paths,
  ) {
    this.files = new LiveFiles(editor, paths);
  }

  isWatched(path: string): boolean {
    return this.watched.has(path);
  }

  /** Gives the file's text, which counts as known from here on. */
  async watch(path: string): Promise<string | null> {
    const stamp = this.stampOf(path);
    const text = (await this.files.read(path).catch(() => undefined))?.text ?? null;
    this.watched.set(path, { stamp, text });
    return text;
  }

  /** What others have changed since this was last asked, looking at the `latest` files that came under watch. */
  async takeChanges(latest = Infinity): Promise<OutsideChange[]> {
    for (const change of await this.look([...this.watched.keys()].slice(-latest))) this.keep(change);
    return this.changes.splice(0);
  }

  /** Whatever happens to these files during `deed` is Redline's doing. */
  async ascribe<Result>(deed: () => Promise<Result>, paths = [...this.watched.keys()]): Promise<Result> {
    for (const change of await this.look(paths)) this.keep(change);
    try {
      return await deed();
    } finally {
      await this.look(paths);
    }
  }

  private keep(change: OutsideChange): void {
    const earlier = this.changes.find(({ path, after }) => path === change.path && after === change.before);
    if (earlier) earlier.after = change.after;
    else this.changes.push(change);
  }

  private async look(paths: string[]): Promise<OutsideChange[]> {
    const changes: OutsideChange[] = [];
    for (const path of paths) {
      const known = this.watched.get(path);
      if (!known || known.stamp === this.stampOf(path)) continue;
      const after = await this.watch(path);
      if (after !== known.text) changes.push({ path, before: known.text, after });
    }
    return changes;
  }

  private stampOf(path: string): string {
    const document = this.editor.document(path);
    return document?.dirty || isUntitled(path) ? `unsaved:${document?.text}` : stampOf(path);
  }
}
