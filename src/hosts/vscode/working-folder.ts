import path from 'node:path';
import * as vscode from 'vscode';
import { workspaceRoots } from './documents';
import { CHAT_VIEW } from './names';

const KEY = 'redline.workingFolder';

/** The roots, with the working folder first. */
export function orderedRoots(state: vscode.Memento): string[] {
  const chosen = state.get<string>(KEY);
  return workspaceRoots().sort((first, second) => Number(second === chosen) - Number(first === chosen));
}

/** Worth saying only where there is a choice. */
export function workingFolderNote([first, second]: string[]): string | undefined {
  return first && second && `Working folder: ${path.basename(first)}`;
}

/** Settings, trust and history all belong to the working folder, so Redline starts afresh in the new one. */
export async function chooseWorkingFolder(state: vscode.Memento): Promise<void> {
  const placeHolder = 'Where commands start, and whose settings and history apply. The window reloads.';
  const chosen = (await vscode.window.showWorkspaceFolderPick({ placeHolder }))?.uri.fsPath;
  if (!chosen || chosen === orderedRoots(state)[0]) return;
  await state.update(KEY, chosen);
  await state.update(CHAT_VIEW, { ...state.get<object>(CHAT_VIEW), conversationId: undefined });
  await vscode.commands.executeCommand('workbench.action.reloadWindow');
}
