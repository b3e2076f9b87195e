import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { CommandOf } from '../../src/protocol/commands';
import { isSavedScope, type McpScope, type McpServerStatus, type McpState } from '../../src/protocol/mcp';
import { counted } from '../../src/protocol/wording';
import { send } from '../channel';
import { Button, Chevron, Icon, Note, Twistie } from '../controls';
import { FileLink } from '../permissions/file-link';
import { VisibleText } from '../visible-text';

const STATES: Record<McpState, { icon: string; name: string }> = {
  connecting: { icon: 'loading', name: 'Connecting' },
  connected: { icon: 'pass', name: 'Connected' },
  failed: { icon: 'error', name: 'Failed' },
  needsSignIn: { icon: 'key', name: 'Needs sign-in' },
  disabled: { icon: 'circle-slash', name: 'Disabled' },
  untrusted: { icon: 'shield', name: 'Not trusted yet' },
  blocked: { icon: 'lock', name: 'Blocked' },
};
const SCOPE_NAMES: Record<McpScope, string> = {
  managed: 'Managed',
  local: 'Local',
  project: 'Project',
  user: 'User',
  commandLine: 'Command line',
  plugin: 'Plugin',
};

/** One that needs the user lies open. */
export function ServerRow({ server }: { server: McpServerStatus }): JSX.Element {
  const { name, scope, file, target, state, error, warnings, tools, stderr } = server;
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? (state === 'failed' || state === 'needsSignIn');
  return (
    <li class={`mcp-server ${state}`} aria-label={name}>
      <Twistie open={open} onToggle={setChosen}>
        <Chevron open={open} />
        <span class="clipped">{name}</span> {warnings.length > 0 && <Icon name="warning" />}
        <span class="mcp-state faint">
          {state === 'connected' ? counted(tools.length, 'tool') : STATES[state].name}
          <Icon name={STATES[state].icon} spin={state === 'connecting'} />
        </span>
      </Twistie>
      {open && (
        // A click keeps the row open, whatever state it leads to.
        <div class="mcp-details" onClick={() => setChosen(true)}>
          <p class="faint">
            {SCOPE_NAMES[scope]} {file && <FileLink file={file} />}
          </p>
          {target && (
            <p class="exact">
              <VisibleText text={target} />
            </p>
          )}
          {error && <Note level={state === 'blocked' ? 'info' : 'error'}>{error}</Note>}
          {warnings.map((text) => (
            <Note key={text} level="warning">
              {text}
            </Note>
          ))}
          {tools.length > 0 && <p class="faint">{tools.join(', ')}</p>}
          {stderr && (
            <pre class="card" tabIndex={0} aria-label="Standard error">
              {stderr}
            </pre>
          )}
          <Actions server={server} />
        </div>
      )}
    </li>
  );
}

function Actions({ server: { name, scope, state, signedIn, signInUrl } }: { server: McpServerStatus }): JSX.Element {
  const [removing, setRemoving] = useState(false);
  const act = (action: CommandOf<'manageServer'>['action']) => (): void => send({ type: 'manageServer', name, action });
  // Only the panel in which Sign in was clicked opens the page.
  const expectsPage = useRef(false);
  const openPage = (): void => send({ type: 'openLink', url: signInUrl! });
  useEffect(() => {
    if (!signInUrl || !expectsPage.current) return;
    expectsPage.current = false;
    openPage();
  }, [signInUrl]);
  const signIn = (): void => {
    expectsPage.current = true;
    act('signIn')();
  };
  if (removing) {
    return (
      <div key="removing" class="actions">
        <span>Delete its entry from the file?</span>
        <Button onClick={act('remove')}>Delete</Button>
        <Button onClick={() => setRemoving(false)}>Keep</Button>
      </div>
    );
  }
  const mayRun = state !== 'disabled' && state !== 'untrusted' && state !== 'blocked';
  return (
    <div class="actions">
      {state === 'needsSignIn' && (
        <Button look="primary" onClick={signInUrl ? openPage : signIn}>
          {signInUrl ? 'Open sign-in page' : 'Sign in'}
        </Button>
      )}
      {mayRun && <Button onClick={act('reconnect')}>Reconnect</Button>}
      {signedIn && <Button onClick={act('signOut')}>Sign out</Button>}
      {mayRun && <Button onClick={act('disable')}>Disable</Button>}
      {state === 'disabled' && <Button onClick={act('enable')}>Enable</Button>}
      {isSavedScope(scope) && <Button onClick={() => setRemoving(true)}>Remove</Button>}
    </div>
  );
}
