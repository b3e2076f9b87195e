import * as vscode from 'vscode';
import type { Conversation } from '../../agent/conversation';
import { changeKey } from '../../protocol/changes';
import type { CommandOf, Handlers, HostCommand } from '../../protocol/commands';
import { statOf } from '../../workspace/disk';
import { isUntitled, type Paths } from '../../workspace/paths';
import { previewHtml } from './artifact';
import { targetOfCode } from './code-target';
import type { DiffRequest } from './diffs/tabs';
import { documentAt, linesOf, pathOf, uriOf } from './documents';
import type { Keys } from './keys';
import { openInTerminal } from './open-in-terminal';

export interface HostCommandOptions {
  paths: Paths;
  keys: Keys;
  conversation: () => Promise<Conversation>;
  openDiff: (conversation: Conversation, request: DiffRequest) => Promise<void>;
  openTab: (id: string) => Promise<void>;
  /** Without an id, of the conversation on screen. */
  markdownOf: (id?: string) => Promise<string>;
  focusChanged: (focused: boolean) => void;
}

/** What a panel asks of the editor. What these throw is shown in the transcript. */
export function hostHandlers(options: HostCommandOptions): Handlers<HostCommand> {
  const codeActions = {
    copy: (code: string) => vscode.env.clipboard.writeText(code),
    insert: insertCode,
    apply: (code: string) => applyCode(code, options),
  };
  return {
    openFile: (command) => openFile(command, options),
    openDiff: async (request) => options.openDiff(await options.conversation(), request),
    openLink: ({ url }) => vscode.env.openExternal(vscode.Uri.parse(url, true)),
    useCode: ({ action, code }) => codeActions[action](code),
    previewHtml: ({ title, html }) => previewHtml(title, html),
    openInTerminal,
    openInTab: ({ id }) => options.openTab(id),
    exportMarkdown: async ({ id }) => {
      const content = await options.markdownOf(id);
      await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'markdown', content }));
    },
    connect: ({ chooseProvider }) => (chooseProvider ? options.keys.chooseProvider() : options.keys.ask()),
    focusChanged: ({ focused }) => options.focusChanged(focused),
  };
}

async function openFile({ path: given, line }: CommandOf<'openFile'>, options: HostCommandOptions): Promise<void> {
  const { paths } = options;
  const conversation = await options.conversation();
  for (const root of new Set([paths.folder, ...paths.roots])) {
    const path = paths.resolveAsRead(given, root).real;
    const stats = isUntitled(path) ? undefined : statOf(path);
    if (stats?.isDirectory()) return vscode.commands.executeCommand('revealInExplorer', uriOf(path));
    if (stats || (isUntitled(path) && documentAt(path))) {
      const start = line === undefined ? undefined : new vscode.Position(Math.max(line - 1, 0), 0);
      // Unlike showTextDocument, this opens pictures and notebooks in their own editors.
      return vscode.commands.executeCommand('vscode.open', uriOf(path), {
        viewColumn: vscode.window.visibleTextEditors.find(({ document }) => pathOf(document) === path)?.viewColumn,
        selection: start && new vscode.Range(start, start),
      });
    }
    const staged = { stage: 'pending', path } as const;
    if (conversation.view.changes.has(changeKey(staged))) return options.openDiff(conversation, staged);
  }
  throw new Error(`${given} was not found. It may have been moved or deleted.`);
}

async function insertCode(code: string): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new Error('Open a file and put the cursor where the code should go.');
  if (!(await editor.edit((edit) => edit.replace(editor.selection, code)))) {
    throw new Error('The active editor did not take the code. It may be read-only.');
  }
}

async function applyCode(code: string, options: HostCommandOptions): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const path = editor && pathOf(editor.document);
  if (!path) throw new Error('Open the file that this code is for, and select the lines that it replaces.');
  const { document, selection } = editor;
  const lines = selection.isEmpty
    ? targetOfCode(document.getText(), code, selection.active.line + 1)
    : linesOf(selection);
  const conversation = await options.conversation();
  await conversation.handle({ type: 'proposeCode', path, code, ...lines });
  const staged = { stage: 'pending', path } as const;
  if (conversation.view.changes.has(changeKey(staged))) await options.openDiff(conversation, staged);
}
