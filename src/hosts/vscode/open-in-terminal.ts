import * as vscode from 'vscode';
import type { CommandOf } from '../../protocol/commands';
import { isSafeToType } from '../../protocol/jobs';

/** Only the user presses Enter. */
export async function openInTerminal({ command, directory }: CommandOf<'openInTerminal'>): Promise<void> {
  const terminal = vscode.window.createTerminal({ cwd: directory });
  terminal.show();
  if (isSafeToType(command.trim())) return terminal.sendText(command.trim(), false);
  await vscode.env.clipboard.writeText(command);
  void vscode.window.showInformationMessage('Typing this command could run it, so it is on the clipboard instead.');
}
