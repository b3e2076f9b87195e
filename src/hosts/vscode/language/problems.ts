import { extname } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';
import { unlessAborted, type CheckOptions, type Findings, type Problem } from '../../../workspace/language';
import { catchUp, openDocument, POLL_MS, retireDeleted } from './background';
import { placeAt } from './queries';
import { isCheckedByTypeScript, SCRIPT_NAME, typeScriptProblems } from './typescript';

/** Services publish in bursts: syntax first and types later, or the edited file and then the others. */
const QUIET_MS = 300;
const WATCHER_MS = 700;

/** Finds the problems of files once they have settled. */
export class ProblemFinder {
  /** The documents that have changed since a service last published their problems. */
  private readonly awaited = new Set<string>();
  private lastPublished = 0;
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) this.awaited.add(document.uri.toString());
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.awaited.delete(uri.toString())),
    vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      this.lastPublished = Date.now();
      for (const uri of uris) this.awaited.delete(uri.toString());
    }),
    vscode.window.onDidChangeVisibleTextEditors(() => void retireDeleted()),
  );

  async check(paths: string[], { patienceMs, filesCameOrWent }: CheckOptions): Promise<Findings> {
    const signal = AbortSignal.timeout(patienceMs);
    await retireDeleted();
    const kinds = new Set(vscode.languages.getDiagnostics().map(([uri]) => extname(uri.path)));
    const covered: [string, vscode.TextDocument][] = [];
    const uncovered: string[] = [];
    for (const [path, document] of await Promise.all(
      paths.map(async (path) => [path, await openDocument(path)] as const),
    )) {
      if (!document) continue;
      // No interface says what a service covers. One that does has published a list, if an empty one, for such a file.
      if (isCheckedByTypeScript(document) || kinds.has(extname(document.uri.path))) covered.push([path, document]);
      else uncovered.push(path);
    }
    const findings: Findings = new Map();
    if (covered.length > 0) {
      const [isCurrent] = await Promise.all([
        catchUp(
          covered.map(([, document]) => document),
          signal,
        ),
        filesCameOrWent && pause(WATCHER_MS),
      ]);
      const find = async ([path, document]: (typeof covered)[number]): Promise<void> => {
        const problems = isCurrent ? await unlessAborted(this.problemsOf(document, path, signal), signal) : undefined;
        findings.set(path, problems ?? 'unsettled');
      };
      for (const [path] of covered) findings.set(path, 'unsettled');
      await Promise.all(covered.map(find));
    }
    for (const [uri, diagnostics] of vscode.languages.getDiagnostics()) {
      // What is published for a script depends on whether its tab is visible, so it cannot be compared.
      const problems = SCRIPT_NAME.test(uri.path) ? [] : published(uri, diagnostics);
      const path = problems[0]?.path;
      if (path && !findings.has(path) && !uncovered.includes(path)) findings.set(path, problems);
    }
    return findings;
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async problemsOf(
    document: vscode.TextDocument,
    path: string,
    signal: AbortSignal,
  ): Promise<Problem[] | undefined> {
    if (isCheckedByTypeScript(document)) return typeScriptProblems(document, path);
    const key = document.uri.toString();
    const isSettled = (): boolean =>
      !this.awaited.has(key) &&
      Date.now() - this.lastPublished >= QUIET_MS &&
      vscode.languages.getDiagnostics().some(([uri]) => uri.toString() === key);
    while (!isSettled()) {
      if (signal.aborted) return undefined;
      await pause(POLL_MS);
    }
    return published(document.uri, vscode.languages.getDiagnostics(document.uri));
  }
}

function published(uri: vscode.Uri, diagnostics: readonly vscode.Diagnostic[]): Problem[] {
  return diagnostics.flatMap(({ range, severity, source = '', code = '', message }): Problem[] => {
    const place = severity <= vscode.DiagnosticSeverity.Warning && placeAt(uri, range);
    if (!place) return [];
    const weight = severity === vscode.DiagnosticSeverity.Error ? 'error' : 'warning';
    return [
      { ...place, severity: weight, source, code: String(typeof code === 'object' ? code.value : code), message },
    ];
  });
}
