import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import * as vscode from 'vscode';

/** Hands over the page's messages, from its first one on. */
export type Listen = (receive: (message: unknown) => void) => vscode.Disposable;

/** Loads the panel's bundle. What the page says is kept until somebody listens, so it can load before the core does. */
export function loadPage(webview: vscode.Webview, extensionUri: vscode.Uri): Listen {
  const early: unknown[] = [];
  let listener = (message: unknown): void => void early.push(message);
  const messages = webview.onDidReceiveMessage((message) => listener(message));
  writePage(webview, extensionUri);
  return (receive) => {
    listener = receive;
    early.splice(0).forEach(receive);
    return messages;
  };
}

/** The page can reach no server, run no other script and start no command. */
function writePage(webview: vscode.Webview, extensionUri: vscode.Uri): void {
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
  // Each file is a round trip through the editor, and the browser would ask for these only after the bundle.
  const preloads = readdirSync(folder.fsPath)
    .filter((name) => /^chunk-\w+\.js$/.test(name))
    .map((name) => `<link rel="modulepreload" nonce="${nonce}" href="${asset(name)}">`);
  webview.options = { enableScripts: true, enableForms: false, enableCommandUris: false, localResourceRoots: [folder] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Redline</title>
    <link rel="stylesheet" href="${asset('panel.css')}">
    ${preloads.join('')}
  </head>
  <body>
    <div id="root"></div>
    <script type="module" nonce="${nonce}" src="${asset('panel.js')}"></script>
  </body>
</html>`;
}
