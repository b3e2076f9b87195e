import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { MODE_LABELS } from '../../src/protocol/modes';
import { VERDICTS, type Denial, type RuleEntry } from '../../src/protocol/permissions';
import { send } from '../channel';
import { Button, Field, Note } from '../controls';
import { useArmed } from '../prompts/guard';
import { closeScreen } from '../screen';
import { ScreenFrame } from '../screen-frame';
import { readOnly, status } from '../state';
import { VisibleText } from '../visible-text';
import { FileLink } from './file-link';
import { grouped } from './grouped';

const SCOPE_NAMES: Record<RuleEntry['scope'], string> = {
  managed: 'Managed',
  commandLine: 'Command line',
  local: 'Local',
  project: 'Project',
  user: 'User',
  conversation: 'This conversation',
};

/** A retry or a new folder closes the screen, since the outcome shows in the transcript. */
export function Permissions(): JSX.Element {
  useEffect(() => send({ type: 'refreshPermissions' }), []);
  const { recentlyDenied = [], rules = [], directories = [], refusedModes = [] } = status.value ?? {};
  return (
    <ScreenFrame name="Permissions">
      <Denials denials={recentlyDenied} />
      <h3>Rules</h3>
      {rules.length === 0 && <p class="faint">None yet. “Don’t ask again” on a prompt adds one.</p>}
      {grouped(rules, ({ scope, file }) => scope + file).map((group) => (
        <Source key={group[0].scope + group[0].file} rules={group} />
      ))}
      <h3>Extra folders</h3>
      <Folders folders={directories} />
      {refusedModes.length > 0 && <h3>Modes that are off</h3>}
      {refusedModes.map(({ mode, reason }) => (
        <section key={mode} aria-label={MODE_LABELS[mode].name}>
          <Note icon="lock">{reason}</Note>
        </section>
      ))}
    </ScreenFrame>
  );
}

function Denials({ denials }: { denials: Denial[] }): JSX.Element {
  // A new denial moves the others down, under the pointer.
  const armed = useArmed(denials.map(({ id }) => id).join());
  const retry = (id: string): void => {
    send({ type: 'retryDenied', id });
    closeScreen();
  };
  return (
    <>
      <h3>Recently denied</h3>
      {denials.length === 0 && <p class="faint">Nothing in this conversation.</p>}
      <ul class="denials" aria-label="Recently denied">
        {denials.map(({ id, tool, subject, reason, retriable }) => (
          <li key={id}>
            <p class="exact">
              <span class="faint">{tool}</span> <VisibleText text={subject} />
            </p>
            <p class="faint">{reason}</p>
            {retriable && (
              <Button disabled={!armed || readOnly.value} onClick={() => retry(id)}>
                Allow once and retry
              </Button>
            )}
          </li>
        ))}
      </ul>
    </>
  );
}

function Source({ rules }: { rules: [RuleEntry, ...RuleEntry[]] }): JSX.Element {
  const [{ scope, file }] = rules;
  const inOrder = VERDICTS.flatMap((verdict) => rules.filter((rule) => rule.verdict === verdict));
  return (
    <section aria-label={`${SCOPE_NAMES[scope]} rules`}>
      <p class="source">
        {SCOPE_NAMES[scope]} {file && <FileLink file={file} />}
      </p>
      <ul class="exact">
        {inOrder.map(({ verdict, text }, index) => (
          <li key={index} class="rule">
            <span class={`verdict-${verdict}`}>{verdict} </span>
            <span>
              <VisibleText text={text} />
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Folders({ folders }: { folders: string[] }): JSX.Element {
  const [typed, setTyped] = useState('');
  const add = (): void => {
    if (!typed.trim()) return;
    send({ type: 'addDirectory', path: typed.trim() });
    closeScreen();
  };
  return (
    <>
      <ul class="exact" aria-label="Extra folders">
        {folders.map((folder) => (
          <li key={folder}>{folder}</li>
        ))}
      </ul>
      <Field label="Add a folder by its path" onInput={setTyped} keys={{ Enter: add }} />
    </>
  );
}
