import './permissions.css';
import type { JSX } from 'preact';
import { send } from '../channel';
import { Button, Note } from '../controls';
import { status } from '../state';
import { bypassPicked, BypassQuestion } from './mode-picker';
import { TrustCard } from './trust';

/** What stands above the input about permissions. */
export function PermissionNotices(): JSX.Element | null {
  if (!status.value) return null;
  const { id, title, untrusted, mode, autoPaused } = status.value;
  const showDenied = (): void => send({ type: 'openScreen', screen: 'permissions' });
  return (
    <div class="permission-notices">
      {untrusted.length > 0 && <TrustCard key={id} items={untrusted} startsOpen={!title} />}
      {mode === 'auto' && autoPaused && (
        <Note level="warning" icon="debug-pause" action={<Button onClick={showDenied}>Show</Button>}>
          Auto mode has blocked several calls, and asks until you allow one.
        </Note>
      )}
      {bypassPicked.value && <BypassQuestion />}
    </div>
  );
}
