import './mcp.css';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { BROWSER_SERVER, type SavedScope } from '../../src/protocol/mcp';
import { send } from '../channel';
import { Button, Field, Note, Picker } from '../controls';
import { FileLink } from '../permissions/file-link';
import { ScreenFrame } from '../screen-frame';
import { panel, status } from '../state';
import { ServerRow } from './server-row';

/** What a server writes to stderr is not pushed, and its files can change at any time. */
const REFRESH_MS = 2000;
const SCOPES: { value: SavedScope; name: string; note: string }[] = [
  { value: 'local', name: 'Local', note: 'For you, in this project' },
  { value: 'project', name: 'Project', note: 'For everyone, in .mcp.json' },
  { value: 'user', name: 'User', note: 'For you, in all projects' },
];

export function McpScreen(): JSX.Element {
  useEffect(() => {
    const refresh = (): void => send({ type: 'refreshServers' });
    const timer = setInterval(refresh, REFRESH_MS);
    refresh();
    return () => clearInterval(timer);
  }, []);
  const { servers = [], problems = [], refusal } = status.value?.mcp ?? {};
  const [adding, setAdding] = useState(false);
  useEffect(() => setAdding(false), [servers.length]);
  const hasBrowser = servers.some(
    ({ name, target }) => name === BROWSER_SERVER.name || target.includes('@playwright/mcp'),
  );
  const disabled = panel.value.restricted;
  return (
    <ScreenFrame name="MCP" title="MCP servers">
      <div class="mcp-body">
        {problems.map(({ text, file }) => (
          <Note key={text} level="error" action={file && <FileLink file={file} />}>
            {text}
          </Note>
        ))}
        {servers.length === 0 && <p class="faint">None yet. A server gives the agent more tools, such as a browser.</p>}
        <ul aria-label="Servers">
          {servers.map((server) => (
            <ServerRow key={server.name} server={server} />
          ))}
        </ul>
        {refusal && (
          <div role="alert">
            <Note level="error">{refusal}</Note>
          </div>
        )}
        {adding ? (
          <AddForm onCancel={() => setAdding(false)} />
        ) : (
          <div class="actions">
            <Button disabled={disabled} onClick={() => setAdding(true)}>
              Add a server
            </Button>
            {!hasBrowser && (
              <Button
                disabled={disabled}
                title={`Runs ${BROWSER_SERVER.target} in this project`}
                onClick={() => send({ type: 'addServer', ...BROWSER_SERVER, scope: 'local' })}
              >
                Add a browser
              </Button>
            )}
          </div>
        )}
      </div>
    </ScreenFrame>
  );
}

function AddForm({ onCancel }: { onCancel: () => void }): JSX.Element {
  const [name, setName] = useState('');
  const [target, setTarget] = useState('');
  const [scope, setScope] = useState<SavedScope>('local');
  const add = (): void => send({ type: 'addServer', name: name.trim(), target, scope });
  const keys = { Enter: add, Escape: onCancel };
  return (
    <div class="mcp-form" role="group" aria-label="New server">
      <Field label="Name" onInput={setName} keys={keys} takesFocus />
      <Field label="Command or address" onInput={setTarget} keys={keys} />
      <div class="actions">
        <Button look="primary" onClick={add}>
          Add
        </Button>
        <Button onClick={onCancel}>Cancel</Button>
        <Picker label="Scope" value={scope} options={SCOPES} onPick={setScope} />
      </div>
    </div>
  );
}
