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

export async function terminalOutput(): Promise<string> {
  const terminal = vscode.window.activeTerminal;
  const seen = (terminal && runs.get(terminal)) ?? [];
  const last = seen.at(-1);
  // VS Code can drop the output of a command that ends at once, though its terminal still holds it.
  if (last?.exitCode !== undefined && !plainText(last.output)) {
    const { before, after } = await copiedBy('workbench.action.terminal.copyLastCommandOutput');
    if (after !== before) last.output = after.slice(-KEPT_CHARACTERS);
  }
  return seen.map(described).join('\n\n');
}

export async function terminalSelection(): Promise<string> {
  return (await copiedBy('workbench.action.terminal.copySelection')).after;
}

/** No stable API reads a terminal's text, so it passes through the clipboard, whose text is put back. */
async function copiedBy(command: string): Promise<{ before: string; after: string }> {
  const { clipboard } = vscode.env;
  const before = await clipboard.readText();
  await vscode.commands.executeCommand(command);
  const after = await clipboard.readText();
  if (after !== before) await clipboard.writeText(before);
  return { before, after };
}

function plainText(output: string): string {
  // eslint-disable-next-line no-control-regex -- Shell integration's marks hold characters that Node does not strip.
  const plain = stripVTControlCharacters(output.replace(/\x1b\][^\x07\x1b]*(\x07|\x1b\\)/g, ''));
  // A progress bar redraws its line after a carriage return.
  const lines = plain.split(/\r*\n/).map((line) => line.slice(line.trimEnd().lastIndexOf('\r') + 1));
  return lines.join('\n').trim();
}

function described({ command, output, exitCode }: Run): string {
  const cut = output.length === KEPT_CHARACTERS ? '[The start is left out.]\n' : '';
  const end = exitCode === undefined ? '' : `\n[exit ${exitCode}]`;
  return `$ ${command}\n${cut}${plainText(output) || '[No output was seen.]'}${end}`;
}
