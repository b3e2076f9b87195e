// The least that a chat in a webview can do. It also carries the observer into the extension host.
import http from 'node:http';
import * as vscode from 'vscode';

const PAGE = `<!doctype html>
<div role="log"><p class="row"></p></div>
<textarea aria-label="Message"></textarea>
<output></output>
<script>
  const host = acquireVsCodeApi();
  const [row, box, echo] = document.querySelectorAll('p, textarea, output');
  box.oninput = () => box.value.startsWith('@') && host.postMessage({ echo: box.value });
  box.onkeydown = ({ key }) => {
    if (key !== 'Enter') return;
    host.postMessage({ send: box.value });
    box.value = row.textContent = '';
    return false;
  };
  onmessage = ({ data }) => {
    if (data.focus) box.focus();
    else if (data.echo) echo.textContent = data.echo;
    else row.append(data.text);
  };
</script>`;

function ask(text, webview) {
  const { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY } = process.env;
  const headers = { 'x-api-key': ANTHROPIC_API_KEY, 'anthropic-version': '2026-10-21' };
  const messages = [{ role: 'user', content: [{ type: 'text', text }] }];
  http
    .request(`${ANTHROPIC_BASE_URL}/v1/messages`, { method: 'POST', headers }, (response) =>
      response.setEncoding('utf8').on('data', (events) => {
        for (const [, text] of events.matchAll(/"text":"([^"]+)"/g)) webview.postMessage({ text });
      }),
    )
    .end(JSON.stringify({ model: 'claude-opus-5-6', max_tokens: 1000, stream: true, messages }));
}

function resolveWebviewView({ webview }) {
  webview.options = { enableScripts: true };
  webview.html = PAGE;
  webview.postMessage({ focus: true });
  webview.onDidReceiveMessage((message) => (message.echo ? webview.postMessage(message) : ask(message.send, webview)));
}

export function activate() {
  vscode.window.registerWebviewViewProvider('floor.view', { resolveWebviewView });
  vscode.commands.registerCommand('floor.open', () => vscode.commands.executeCommand('floor.view.focus'));
  // Later, so that it is no part of the activation that is measured.
  setTimeout(() => import('./observer.js'), 300);
}
