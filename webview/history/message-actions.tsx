import type { JSX } from 'preact';
import { send } from '../channel';
import { IconButton } from '../controls';
import { canRewind } from '../rewind/opening';
import { RewindButton } from '../rewind/rewind';
import { switchBy } from './entry';

export function MessageActions({ messageId }: { messageId: string }): JSX.Element {
  const redo = (how: 'retry' | 'edit') => (): void => send({ type: 'redoMessage', messageId, how });
  return (
    <div class="message-actions card">
      {canRewind.value && <IconButton icon="edit" label="Edit message" onClick={redo('edit')} />}
      {canRewind.value && <IconButton icon="refresh" label="Retry" onClick={redo('retry')} />}
      <IconButton
        icon="repo-forked"
        label="Fork from here"
        onClick={() => switchBy({ type: 'forkConversation', messageId })}
      />
      <RewindButton messageId={messageId} />
    </div>
  );
}
