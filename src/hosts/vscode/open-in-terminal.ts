import * as vscode from 'vscode';
import type { CommandOf } from '../../protocol/commands';
import { isSafeToType } from '../../protocol/jobs';
import { atMost } from '../../workspace/waiting';

const SHELL_START_MS = 2000;

/** Only the user presses Enter. */
export async function openInTerminal({ command, directory }: CommandOf<'openInTerminal'>): Promise<void> {
  const terminal = vscode.window.createTerminal({ cwd: directory });
  terminal.show();
  if (isSafeToType(command.trim())) return shellReady(terminal).then(() => terminal.sendText(command.trim(), false));
  await vscode.env.clipboard.writeText(command);
  void vscode.window.showInformationMessage('Typing this command could run it, so it is on the clipboard instead.');
}

/** Text that comes before the prompt is shown twice. Only a shell with integration says when it is ready. */
async function shellReady(terminal: vscode.Terminal): Promise<void> {
  let listener: vscode.Disposable | undefined;
  const ready = new Promise<void>((resolve) => {
    listener = vscode.window.onDidChangeTerminalShellIntegration((event) => event.terminal === terminal && resolve());
  });
  await atMost(SHELL_START_MS, ready);
  listener?.dispose();
}
