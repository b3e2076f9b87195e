// VS Code's TypeScript service publishes problems only for visible tabs, but it answers a question about any document.
import path from 'node:path';
import * as vscode from 'vscode';
import { escapedForPattern } from '../../../protocol/wording';
import type { Problem } from '../../../workspace/language';

interface ServerDiagnostic {
  start: { line: number; offset: number };
  text: string;
  code: number;
  category: string;
}

const EXTENSION = 'vscode.typescript-language-features';
export const SCRIPT_NAME = /\.[cm]?[jt]sx?$/;

export function isCheckedByTypeScript(document: vscode.TextDocument): boolean {
  const family = /^(typescript|javascript)(react)?$/.exec(document.languageId)?.[1];
  if (!family || !vscode.extensions.getExtension(EXTENSION)) return false;
  const settings = vscode.workspace.getConfiguration(undefined, document);
  const isReplaced = settings.get('js/ts.experimental.useTsgo') || settings.get('typescript.experimental.useTsgo');
  return !isReplaced && settings.get('js/ts.validate.enabled', true) && settings.get(`${family}.validate.enable`, true);
}

/** Nothing if the service gave no answer. */
export async function typeScriptProblems({ uri }: vscode.TextDocument, file: string): Promise<Problem[] | undefined> {
  const ask = (request: string): Thenable<{ body?: ServerDiagnostic[] } | undefined> =>
    vscode.commands.executeCommand('typescript.tsserverRequest', request, { file: uri });
  try {
    await vscode.extensions.getExtension(EXTENSION)?.activate();
    const [syntax, meaning] = await Promise.all([ask('syntacticDiagnosticsSync'), ask('semanticDiagnosticsSync')]);
    if (!syntax?.body || !meaning?.body) return undefined;
    return [...syntax.body, ...meaning.body].flatMap(({ start, text, code, category: severity }): Problem[] => {
      if (severity !== 'error' && severity !== 'warning') return [];
      return [
        {
          path: file,
          line: start.line,
          character: start.offset,
          severity,
          source: 'ts',
          code: `${code}`,
          message: text,
        },
      ];
    });
  } catch {
    return undefined;
  }
}

/** A pattern for ripgrep that finds imports of these modules, by the last part of their path. */
export function importPattern(files: string[]): string {
  const ending = String.raw`(\.[cm]?[jt]sx?)?['"]`;
  const patterns = files.map((file) => {
    const name = path.basename(file).replace(SCRIPT_NAME, '').replace(/\.d$/, '');
    const escaped = escapedForPattern(name === 'index' ? path.basename(path.dirname(file)) : name);
    return name === 'index' ? String.raw`(/${escaped}|['"/]\.\.?)(/|/index)?` : `/${escaped}`;
  });
  return `(${[...new Set(patterns)].join('|')})${ending}`;
}
