import * as vscode from 'vscode';

const POLICY =
  "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; font-src data:";

/** The page runs in a frame with no origin, and the policy that it inherits lets it neither load nor go anywhere. */
export function previewHtml(title: string, html: string): void {
  const options = { enableScripts: true, enableForms: false, localResourceRoots: [] };
  const { webview } = vscode.window.createWebviewPanel('redline.artifact', title, vscode.ViewColumn.Active, options);
  const quoted = html.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
  webview.html = `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<iframe title="Preview" sandbox="allow-scripts" srcdoc="${quoted}"
  style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0; background: white"></iframe>`;
}
