import type { ConversationEvent } from '../../protocol/events';
import type { View } from '../../protocol/view';
import type { QueryEvent } from './index';

/** Turns the protocol's rows, which are replaced in place, into events that each happen once. */
export function eventTranslator(view: View): (event: ConversationEvent) => QueryEvent | undefined {
  const started = new Set<string>();
  const isFirst = (id: string): boolean => !started.has(id) && Boolean(started.add(id));
  return (event) => {
    if (event.type === 'status' && event.patch.retry) return { type: 'retry', reason: event.patch.retry.reason };
    const item = event.type === 'item' ? event.item : event.type === 'append' ? view.items.get(event.id) : undefined;
    switch (item?.kind) {
      case 'reply':
      case 'thinking': {
        // The logged form repeats what was streamed.
        if (event.type === 'item' && event.logged) return undefined;
        return {
          type: item.kind === 'reply' ? 'text' : 'thinking',
          text: event.type === 'append' ? event.text : item.text,
        };
      }
      case 'tool': {
        const { id, name, subject, state, text } = item;
        if (state === 'running') return isFirst(id) ? { type: 'toolStart', id, name, subject } : undefined;
        return state === 'waiting' ? undefined : { type: 'toolEnd', id, name, subject, state, output: text };
      }
      case 'notice':
        return { type: 'notice', level: item.level, text: item.text };
      default:
        return undefined;
    }
  };
}
