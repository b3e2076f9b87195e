// Stands in for VS Code around the panel, which runs unchanged.
import './browser.css';
import type { Command } from '../../src/protocol/commands';
import { Link } from './link';

/** Takes the token, and a conversation's id, out of the address. They last as long as the tab. */
function readAddress(): boolean {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of given) sessionStorage.setItem(name, value);
  history.replaceState(null, '', location.pathname);
  return given.size > 0;
}

readAddress();
window.addEventListener('hashchange', () => readAddress() && location.reload());

const page = crypto.getRandomValues(new Uint32Array(4)).join('-');
const link = new Link({
  hello: () => ({
    token: sessionStorage.getItem('token') ?? '',
    page,
    conversationId: sessionStorage.getItem('conversation') ?? undefined,
  }),
  receive: (data) => window.dispatchEvent(new MessageEvent('message', { data })),
  save({ name, text }) {
    const href = URL.createObjectURL(new Blob([text], { type: 'text/markdown' }));
    Object.assign(document.createElement('a'), { href, download: name }).click();
    // Some browsers fetch it only once the user has agreed.
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
  report: (trouble) => (document.getElementById('connection')!.textContent = trouble),
});

function postMessage(command: Command): void {
  if (command.type === 'openLink') window.open(command.url, '_blank', 'noopener');
  else if (command.type === 'useCode' && command.action === 'copy') void navigator.clipboard.writeText(command.code);
  else link.send(command);
}

function setState({ conversationId }: { conversationId: string }): void {
  sessionStorage.setItem('conversation', conversationId);
}

Object.assign(globalThis, { acquireVsCodeApi: () => ({ postMessage, setState, isBrowser: true }) });
document.getElementById('new')!.onclick = () => link.send({ type: 'newConversation' });
document.getElementById('history')!.onclick = () => link.send({ type: 'openScreen', screen: 'history' });
