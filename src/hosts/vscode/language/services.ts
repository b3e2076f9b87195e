import * as vscode from 'vscode';
import type { LanguageServices, Place } from '../../../workspace/language';
import { uriOf, workspaceRoots } from '../documents';
import { realPath } from '../../../workspace/paths';
import { catchUp, openDocument, retireDeleted } from './background';
import { dependentsOf } from './dependents';
import { ProblemFinder } from './problems';
import { queryHandlers, replacementsFor } from './queries';
import { isCheckedByTypeScript, typeScriptProblems } from './typescript';

const CATCH_UP_MS = 5000;

/** VS Code's language providers, as the core sees them. */
export function languageServices(ripgrep: () => Promise<string>, subscriptions: vscode.Disposable[]): LanguageServices {
  const finder = new ProblemFinder();
  subscriptions.push(finder);
  return {
    dependents: (paths) =>
      dependentsOf(
        paths,
        workspaceRoots().map((root) => realPath(root)),
        ripgrep,
      ),
    check: (paths, options) => finder.check(paths, options),
    query: async (query, place, name) => queryHandlers[query](...(await ready(place)), name),
    rename: async (place, newName) => replacementsFor(...(await ready(place)), newName),
    async show(path, line) {
      const selection = line === undefined ? undefined : new vscode.Range(line - 1, 0, line - 1, 0);
      // In the group where the user types, another tab would take the keys even without taking the focus.
      const active = vscode.window.activeTextEditor;
      const isTyping = active?.document.isDirty && active.document.uri.toString() !== uriOf(path).toString();
      const viewColumn = isTyping ? vscode.ViewColumn.Beside : undefined;
      await vscode.commands.executeCommand('vscode.open', uriOf(path), { selection, viewColumn, preserveFocus: true });
    },
  };
}

async function ready({ path, line, character }: Place): Promise<[vscode.Uri, vscode.Position]> {
  await retireDeleted();
  const document = await openDocument(path);
  if (!document) throw new Error('The file is binary, or too large for a language service.');
  if (!(await catchUp([document], AbortSignal.timeout(CATCH_UP_MS))))
    throw new Error('The editor has not loaded the latest text yet. Try again, or use Grep.');
  // Until the project has loaded, TypeScript answers from the open files alone. This waits for that.
  if (isCheckedByTypeScript(document)) await typeScriptProblems(document, path);
  return [document.uri, new vscode.Position(line - 1, character - 1)];
}
