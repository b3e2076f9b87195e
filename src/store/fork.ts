import type { AgentRecord } from './agents';
import type { Entry, Fact } from './entries';

/** What waits, what was spent, what was permitted, the worktree and the way back on disk all stay with the original. */
const LEFT_BEHIND = new Set<Fact['type']>([
  'change',
  'changeGone',
  'touched',
  'queued',
  'unqueued',
  'spent',
  'capReached',
  'granted',
  'retryApproved',
  'moved',
  'worktree',
  'editHooksOwed',
  'stopHooksOwed',
]);
const NOTE =
  'The conversation was forked here. Nothing is staged in this fork, and files may differ from what you saw or ' +
  'changed above, so read them again.';

/** What a fork of these entries holds. The model's messages keep their bytes, so thinking and the cache stay valid. */
export function forkedFacts(entries: Entry[], forkId: string): Fact[] {
  const facts = entries.flatMap((entry): Fact | Fact[] => {
    if (entry.type === 'assistant') return { ...entry, usage: { ...entry.usage, costUsd: 0 } };
    if (entry.type === 'agent') return { ...entry, record: withOwnWorktree(entry.record, forkId) };
    if (entry.type !== 'rewound') return LEFT_BEHIND.has(entry.type) ? [] : entry;
    const { mode, model, effort } = entry.preferences;
    return [
      { type: 'mode', mode },
      { type: 'model', model, effort },
    ];
  });
  return [...facts, { type: 'note', text: NOTE }];
}

/** Two conversations in one worktree would bring back, and remove, each other's work. */
function withOwnWorktree(record: AgentRecord, forkId: string): AgentRecord {
  return { ...record, worktree: record.isolated ? `agent-${record.id}-${forkId.slice(-6)}` : undefined };
}
