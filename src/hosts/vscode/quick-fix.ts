import * as vscode from 'vscode';

/** What "Fix with Redline" passes to its command. */
export interface FixRequest {
  uri: vscode.Uri;
  diagnostics: readonly vscode.Diagnostic[];
}

/** The editor asks at each move of the cursor, so this loads nothing and only looks at its arguments. */
export function registerQuickFix(): vscode.Disposable {
  const kind = vscode.CodeActionKind.QuickFix;
  const provideCodeActions: vscode.CodeActionProvider['provideCodeActions'] = ({ uri }, _range, { diagnostics }) => {
    if (diagnostics.length === 0) return [];
    const action = new vscode.CodeAction('Fix with Redline', kind);
    const request: FixRequest = { uri, diagnostics };
    action.command = { command: 'redline.fixProblem', title: action.title, arguments: [request] };
    return [action];
  };
  const selector = [{ scheme: 'file' }, { scheme: 'untitled' }];
  return vscode.languages.registerCodeActionsProvider(
    selector,
    { provideCodeActions },
    { providedCodeActionKinds: [kind] },
  );
}
