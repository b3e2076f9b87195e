import type { JSX } from 'preact';
import type { ConversationStatus } from '../../src/protocol/events';
import { send } from '../channel';
import { draft } from '../composer/draft';
import { Icon, IconButton } from '../controls';

export function Queue({ queue }: Pick<ConversationStatus, 'queue'>): JSX.Element | null {
  if (queue.length === 0) return null;
  const edit = (id: string): void => {
    send({ type: 'editQueued', id });
    draft.focus();
  };
  return (
    <ul aria-label="Queued">
      {queue.map(({ id, text, untilEnd }) => (
        <li key={id} class="line faint queued" title={text}>
          <Icon name={untilEnd ? 'history' : 'debug-step-into'} />
          <span class="clipped">{text}</span>
          <small>{untilEnd ? 'after the turn' : 'next step'}</small>
          <IconButton
            icon={untilEnd ? 'arrow-up' : 'arrow-down'}
            label={untilEnd ? 'Send at the next step' : 'Hold until the turn ends'}
            onClick={() => send({ type: 'requeue', id, untilEnd: !untilEnd })}
          />
          <IconButton icon="edit" label="Edit the queued message" onClick={() => edit(id)} />
          <IconButton icon="close" label="Remove from the queue" onClick={() => send({ type: 'dropQueued', id })} />
        </li>
      ))}
    </ul>
  );
}
