import * as vscode from 'vscode';
import type { EditorSources } from '../../workspace/editor-sources';
import { linesOf } from './documents';
import { published } from './language/problems';
import { placeAt } from './language/queries';
import { terminalOutput } from './terminals';

const MAX_SYMBOLS = 50;

export const editorSources: EditorSources = {
  async symbols(query) {
    const command = 'vscode.executeWorkspaceSymbolProvider';
    const found = await vscode.commands.executeCommand<vscode.SymbolInformation[] | undefined>(command, query);
    return (found ?? []).slice(0, MAX_SYMBOLS).flatMap(({ name, location: { uri, range } }) => {
      const place = placeAt(uri, range);
      return place ? { name, path: place.path, ...linesOf(range) } : [];
    });
  },
  problems: () => vscode.languages.getDiagnostics().flatMap(([uri, diagnostics]) => published(uri, diagnostics)),
  terminal: terminalOutput,
};
