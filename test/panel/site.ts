// The built panel on loopback, under the editor's policy, in the colours of the browser's theme.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { inRoot } from '../../scripts/lib/run.js';

const POLICY = "default-src 'none'; script-src 'nonce-test'; style-src 'self'; font-src 'self'; img-src data:";
const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Redline</title>
<link rel="stylesheet" href="theme.css"><link rel="stylesheet" href="panel.css">
<body><div id="root"></div><script type="module" nonce="test" src="panel.js"></script></html>`;
/** In the editor it shows through from the side bar. */
const BACKGROUND = 'html { background: var(--vscode-sideBar-background) }';
const TYPES = { '': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.ttf': 'font/ttf' };

export async function servePanel() {
  const server = http.createServer(({ url }, response) => {
    const name = path.basename(url.split('?')[0]);
    const file = inRoot(name === 'theme.css' ? 'webview/browser' : 'dist/webview', name);
    if (!fs.existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { 'content-type': TYPES[path.extname(name)], 'content-security-policy': POLICY });
    response.write(name ? fs.readFileSync(file) : PAGE);
    response.end(name === 'theme.css' ? BACKGROUND : '');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/`, close: () => void server.close() };
}
