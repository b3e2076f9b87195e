import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Agent } from '../../compose';
import type { Attachment } from '../../protocol/attachments';
import type { FileChange } from '../../protocol/changes';
import { mentionOf } from '../../protocol/input';
import { realPath } from '../../workspace/paths';
import { addressOf, type DiffTarget } from './diffs/address';
import { linesOf, namedPath, tabUris } from './documents';

/** The file behind what an editor shows. */
interface Source {
  path: string;
  /** Other names of the same text, such as a link's. A secret under any name stays a secret. */
  aliases: string[];
  /** Set when the line numbers do not count in the file as it is. */
  where?: string;
}

const MAX_TABS = 12;

/** Reads what the user is looking at. */
export class EditorContext {
  constructor(
    private readonly agent: Agent,
    private readonly changeOf: (target: DiffTarget) => FileChange | undefined,
  ) {}

  /** What goes with a message unasked. Text whose file is unknown could be anything, so it is left out. */
  async ambient(): Promise<Attachment[]> {
    const editor = vscode.window.activeTextEditor;
    const active = editor && this.sourceOf(editor.document.uri);
    const shown: Attachment[] = active ? this.selections() : [];
    const line = (editor?.selection.active.line ?? 0) + 1;
    if (active && !active.where) shown.push({ kind: 'openFile', path: active.path, line });

    const others = tabUris()
      .flatMap((uri) => this.sourceOf(uri) ?? [])
      .filter(({ path }) => path !== active?.path)
      .slice(0, MAX_TABS);
    const allowed = await Promise.all(others.map((source) => this.aliasesAllow(source)));
    const paths = [...new Set(others.filter((_, index) => allowed[index]).map(({ path }) => path))];
    return [
      ...(active && (await this.aliasesAllow(active)) ? shown : []),
      ...(paths.length > 0 ? [{ kind: 'tabs', paths } as const] : []),
    ];
  }

  /** The selected text of the active editor, whatever that shows. */
  selections(): Attachment[] {
    const editor = vscode.window.activeTextEditor;
    if (!editor) return [];
    const { document } = editor;
    const source = this.sourceOf(document.uri);
    const ranges = editor.selections.filter((range) => !range.isEmpty).sort((a, b) => a.start.compareTo(b.start));
    const [first, last] = [ranges[0], ranges.at(-1)];
    if (!first || !last) return [];
    const text = ranges.map((range) => document.getText(range)).join('\n');
    if (!source) return [{ kind: 'text', label: `Selection in ${basename(document.uri.path)}`, text }];
    const parts = ranges.length > 1 && `${ranges.length} separate selections`;
    const where = [source.where, parts].filter(Boolean).join(', ') || undefined;
    return [{ kind: 'selection', path: source.path, ...linesOf(first.union(last)), text, where }];
  }

  /** `@file#10-20` for the active editor, or `@file` with nothing selected. */
  mention(): string | undefined {
    const editor = vscode.window.activeTextEditor;
    const source = editor && this.sourceOf(editor.document.uri);
    if (!source) return undefined;
    const { startLine, endLine } = linesOf(editor.selection);
    const lines = startLine === endLine ? `#${startLine}` : `#${startLine}-${endLine}`;
    const name = this.agent.paths.label(source.path) + (editor.selection.isEmpty || source.where ? '' : lines);
    return mentionOf(name);
  }

  /** The panel's controller judges the path itself. */
  private async aliasesAllow({ aliases }: Source): Promise<boolean> {
    return (await Promise.all(aliases.map((alias) => this.agent.mayAttach(alias)))).every(Boolean);
  }

  private sourceOf(uri: vscode.Uri): Source | undefined {
    const diff = addressOf(uri);
    if (diff) {
      const { target, side } = diff;
      const movedFrom = this.changeOf(target)?.movedFromLabel;
      const where = `the file ${side} the ${target.stage} change`;
      return { path: target.path, aliases: movedFrom ? [this.agent.paths.resolve(movedFrom).real] : [], where };
    }
    if (uri.scheme === 'git') return fileSource(gitPath(uri), 'a version from git');
    if (uri.scheme !== 'vscode-notebook-cell') return fileSource(namedPath(uri));
    const cell = vscode.workspace.notebookDocuments
      .flatMap((notebook) => notebook.getCells())
      .find(({ document }) => document.uri.toString() === uri.toString());
    return cell && fileSource(namedPath(cell.notebook.uri), `cell ${cell.index + 1}`);
  }
}

function fileSource(named: string | undefined, where?: string): Source | undefined {
  if (!named) return undefined;
  const path = realPath(named);
  return { path, aliases: basename(path) === basename(named) ? [] : [named], where };
}

/** The address's own path may carry an added `.git`, which would hide a secret's name. Its query has the true one. */
function gitPath(uri: vscode.Uri): string | undefined {
  try {
    const { path } = JSON.parse(uri.query) as { path?: unknown };
    return typeof path === 'string' ? path : undefined;
  } catch {
    return undefined;
  }
}
