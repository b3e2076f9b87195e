import fs from 'node:fs/promises';
import path from 'node:path';

/** The panel's bundle, seen from this file's place in dist/cli. */
const FOLDER = path.join(import.meta.dirname, '..', 'webview');
const TYPES: Record<string, string> = { js: 'text/javascript', css: 'text/css', ttf: 'font/ttf' };

export const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src data:; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  // No other page keeps a handle through which it could post events to the panel.
  'cross-origin-opener-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

const PAGE = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
    <title>Redline</title>
    <link rel="icon" href="data:,">
    <link rel="stylesheet" href="panel.css">
    <link rel="stylesheet" href="browser.css">
  </head>
  <body>
    <header>
      <h1>Redline</h1>
      <span id="connection" role="status"></span>
      <button id="new" class="plain codicon codicon-add" aria-label="New conversation" title="New conversation"></button>
      <button id="history" class="plain codicon codicon-history" aria-label="History" title="History"></button>
    </header>
    <div id="root"></div>
    <script type="module" src="browser.js"></script>
    <script type="module" src="panel.js"></script>
  </body>
</html>`;

/** These are the same for everyone and hold nothing of the user's, so they need no token. */
export async function assetAt(pathname: string): Promise<{ type: string; body: string | Buffer } | undefined> {
  if (pathname === '/') return { type: 'text/html; charset=utf-8', body: PAGE };
  const [, name, extension = ''] = /^\/([\w-]+\.(js|css|ttf))$/.exec(pathname) ?? [];
  const body = name && (await fs.readFile(path.join(FOLDER, name)).catch(() => undefined));
  return body ? { type: TYPES[extension]!, body } : undefined;
}
