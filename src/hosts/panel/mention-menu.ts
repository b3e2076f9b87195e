import path from 'node:path';
import { placesOf } from '../../agent/mentions/locate';
import { TOPICS } from '../../agent/mentions/topics';
import { mentionOf, type Suggestion } from '../../protocol/input';
import { statOf } from '../../workspace/disk';
import type { EditorSources } from '../../workspace/editor-sources';
import { FileIndex, type IndexedRoot, type Match } from '../../workspace/file-index';
import { isInside, withSlashes, type Paths } from '../../workspace/paths';

export interface MentionMenuOptions {
  paths: Paths;
  ripgrep: () => Promise<string>;
  env: NodeJS.ProcessEnv;
  sources?: EditorSources;
}

const MAX_FILES = 12;
const MAX_SYMBOLS = 6;
/** The files are listed afresh at the first key after a pause this long. */
const PAUSE_MS = 3000;

/** What `@` offers. */
export class MentionMenu {
  private readonly index: FileIndex;
  private rebuilding?: Promise<void>;
  private isBuilt = false;
  private askedAt = 0;
  private turn = 0;

  constructor(private readonly options: MentionMenuOptions) {
    this.index = new FileIndex(options.ripgrep, options.env);
  }

  /** Shows what is at hand at once, and again as fresher files and symbols come, until the next question. */
  async answer(query: string, created: string[], show: (suggestions: Suggestion[]) => void): Promise<void> {
    const turn = ++this.turn;
    const roots = this.roots();
    if (Date.now() - this.askedAt > PAUSE_MS) this.rebuilding ??= this.rebuild(roots);
    this.askedAt = Date.now();
    const staged = created.flatMap((file) => this.indexed(file) ?? []);
    let files: Suggestion[] = [];
    let symbols: Suggestion[] = [];
    const update = (): void => {
      if (turn === this.turn) show([...this.topics(query), ...files, ...symbols]);
    };
    const findFiles = async (): Promise<void> => {
      if (turn !== this.turn) return;
      files = (await this.index.search(query, MAX_FILES, staged)).map((match) => this.fileRow(match));
      update();
    };
    await Promise.all([this.isBuilt && findFiles(), this.rebuilding?.then(findFiles)]);
    if (turn !== this.turn) return;
    symbols = await this.symbols(query);
    if (symbols.length > 0) update();
  }

  private async rebuild(roots: IndexedRoot[]): Promise<void> {
    await this.index.rebuild(roots).finally(() => (this.rebuilding = undefined));
    this.isBuilt = true;
  }

  private roots(): IndexedRoot[] {
    const { paths } = this.options;
    const folders = paths.roots.length > 0 ? paths.searchRoots : [];
    return folders.map((folder) => ({ folder, prefix: folder === paths.folder ? '' : `${path.basename(folder)}/` }));
  }

  private topics(query: string): Suggestion[] {
    return [...TOPICS]
      .filter(([name, { needsEditor }]) => name.startsWith(query) && (this.options.sources || !needsEditor))
      .map(([name, { icon, description }]) => ({ icon, label: name, detail: description, text: `@${name}` }));
  }

  private indexed(file: string): Match | undefined {
    const root = this.roots().find(({ folder }) => isInside(folder, file));
    return root && { root, name: root.prefix + withSlashes(path.relative(root.folder, file)) };
  }

  /** Where the short name would lead to another root's file, it is the whole path. */
  private written({ name, root }: Match): string {
    const file = path.join(root.folder, name.slice(root.prefix.length));
    const reached = placesOf(name, this.options.paths).find(({ named }) => statOf(named));
    if (reached && path.relative(reached.named, file)) return file;
    return TOPICS.has(name) ? `./${name}` : name;
  }

  private fileRow({ name, root }: Match): Suggestion {
    const folder = path.posix.dirname(name);
    return {
      icon: name.endsWith('/') ? 'folder' : 'file',
      label: path.posix.basename(name),
      detail: folder === '.' ? '' : folder,
      text: mentionOf(this.written({ name, root })),
    };
  }

  private async symbols(query: string): Promise<Suggestion[]> {
    const { sources } = this.options;
    const found = sources && /^[\p{L}\d_$]{2,}$/u.test(query) ? await sources.symbols(query) : [];
    return found.slice(0, MAX_SYMBOLS).map(({ name, path: file, startLine, endLine }) => {
      const indexed = this.indexed(file);
      const written = indexed ? this.written(indexed) : file;
      const text = mentionOf(`${written}#${startLine}-${endLine}`);
      return { icon: 'symbol-method', label: name, detail: `${written}:${startLine}`, text };
    });
  }
}
