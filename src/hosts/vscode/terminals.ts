import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';

interface Run {
  command: string;
  output: string;
  exitCode?: number;
}

const KEPT_RUNS = 3;
const KEPT_CHARACTERS = 20_000;

/** In memory only, and only for as long as the terminal lives. */
const runs = new WeakMap<vscode.Terminal, Run[]>();

/** The stable API gives a command's output only to those who listen from its start. */
export function watchTerminals(): vscode.Disposable {
  const running = new WeakMap<vscode.TerminalShellExecution, Run>();
  return vscode.Disposable.from(
    vscode.window.onDidStartTerminalShellExecution(async ({ terminal, execution }) => {
      const run: Run = { command: execution.commandLine.value, output: '' };
      running.set(execution, run);
      runs.set(terminal, [...(runs.get(terminal) ?? []), run].slice(-KEPT_RUNS));
      for await (const text of execution.read()) run.output = (run.output + text).slice(-KEPT_CHARACTERS);
    }),
    vscode.window.onDidEndTerminalShellExecution(({ execution, exitCode }) => {
      const run = running.get(execution);
      if (run) Object.assign(run, { exitCode, command: execution.commandLine.value });
    }),
  );
}

export function terminalOutput(): string {
  const terminal = vscode.window.activeTerminal;
  return ((terminal && runs.get(terminal)) ?? []).map(described).join('\n\n');
}

/** No stable API gives the selection, so it passes through the clipboard, whose text is put back. */
export async function terminalSelection(): Promise<string> {
  const { clipboard } = vscode.env;
  const before = await clipboard.readText();
  await vscode.commands.executeCommand('workbench.action.terminal.copySelection');
  const selected = await clipboard.readText();
  await clipboard.writeText(before);
  return selected;
}

function described({ command, output, exitCode }: Run): string {
  // eslint-disable-next-line no-control-regex -- Shell integration's marks hold characters that Node does not strip.
  const plain = stripVTControlCharacters(output.replace(/\x1b\][^\x07\x1b]*(\x07|\x1b\\)/g, ''));
  // A progress bar redraws its line after a carriage return.
  const lines = plain.split(/\r*\n/).map((line) => line.slice(line.trimEnd().lastIndexOf('\r') + 1));
  const cut = output.length === KEPT_CHARACTERS ? '[The start is left out.]\n' : '';
  return `$ ${command}\n${cut}${lines.join('\n').trim()}${exitCode === undefined ? '' : `\n[exit ${exitCode}]`}`;
}
