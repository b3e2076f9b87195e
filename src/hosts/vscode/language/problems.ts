import { extname } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { CheckOptions, Findings, Problem } from '../../../workspace/language';
import { unlessAborted } from '../../../workspace/waiting';
import { catchUp, openTogether, POLL_MS, retireDeleted } from './background';
import { placeAt } from './queries';
import { isCheckedByTypeScript, SCRIPT_NAME, typeScriptProblems } from './typescript';

/** Services publish in bursts: syntax first and types later, or the edited file and then the others. */
const QUIET_MS = 300;
const WATCHER_MS = 700;
/** The editor closes the oldest documents without a tab when there are 60. */
const BATCH = 25;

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
    const findings: Findings = new Map();
    for (let from = 0; from < paths.length; from += BATCH) {
      const batch = paths.slice(from, from + BATCH);
      const found = await this.checkBatch(batch, filesCameOrWent && from === 0 ? WATCHER_MS : 0, signal);
      for (const [path, problems] of found) findings.set(path, problems);
    }
    for (const [uri, diagnostics] of vscode.languages.getDiagnostics()) {
      // What is published for a script depends on whether its tab is visible, so it cannot be compared.
      const problems = SCRIPT_NAME.test(uri.path) ? [] : published(uri, diagnostics);
      const path = problems[0]?.path;
      if (path && !paths.includes(path)) findings.set(path, problems);
    }
    return findings;
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async checkBatch(paths: string[], delayMs: number, signal: AbortSignal): Promise<Findings> {
    // No interface says what a service covers. One that does has published a list, if an empty one, for such a file.
    const kinds = new Set(vscode.languages.getDiagnostics().map(([uri]) => extname(uri.path)));
    const isOfKnownKind = (path: string): boolean => extname(path) !== '' && kinds.has(extname(path));
    const documents = await unlessAborted(openTogether(paths, signal), signal);
    if (!documents || signal.aborted) {
      const late = paths.filter((path) => SCRIPT_NAME.test(path) || isOfKnownKind(path));
      return new Map(late.map((path) => [path, 'unsettled']));
    }
    const covered = paths.flatMap((path, index) => {
      const document = documents[index];
      return document && (isCheckedByTypeScript(document) || isOfKnownKind(path)) ? { path, document } : [];
    });
    if (covered.length === 0) return new Map();
    const [isCurrent] = await Promise.all([
      catchUp(
        covered.map(({ document }) => document),
        signal,
      ),
      pause(delayMs),
    ]);
    const found = covered.map(async ({ path, document }) => {
      const problems = isCurrent ? await unlessAborted(this.problemsOf(document, path, signal), signal) : undefined;
      return [path, problems ?? 'unsettled'] as const;
    });
    return new Map(await Promise.all(found));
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

export function published(uri: vscode.Uri, diagnostics: readonly vscode.Diagnostic[]): Problem[] {
  return diagnostics.flatMap(({ range, severity, source = '', code = '', message }): Problem[] => {
    const place = severity <= vscode.DiagnosticSeverity.Warning && placeAt(uri, range);
    if (!place) return [];
    const weight = severity === vscode.DiagnosticSeverity.Error ? 'error' : 'warning';
    return [
      { ...place, severity: weight, source, code: String(typeof code === 'object' ? code.value : code), message },
    ];
  });
}
