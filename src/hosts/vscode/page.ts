import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

/** Loads the panel's bundle. The page can reach no server, run no other script and start no command. */
export function loadPage(webview: vscode.Webview, extensionUri: vscode.Uri): void {
  const folder = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(folder, name)).toString();
  // A module hands its nonce on to what it imports, so the lazy chunks load too.
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  webview.options = { enableScripts: true, enableForms: false, enableCommandUris: false, localResourceRoots: [folder] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Redline</title>
    <link rel="stylesheet" href="${asset('panel.css')}">
  </head>
  <body>
    <div id="root"></div>
    <script type="module" nonce="${nonce}" src="${asset('panel.js')}"></script>
  </body>
</html>`;
}
