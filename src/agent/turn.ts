import { reminder } from '../context/tags';
import type { Attachment } from '../protocol/attachments';
import type { ContextItem } from '../store/entries';
import { dispatch, type DispatchOptions } from './dispatch';
import type { Reply } from './model/model';
import { runStep, type StepOptions } from './step';
import { SYSTEM_PROMPT } from './system-prompt';

export interface ContextRequest {
  attachments: Attachment[];
  /** Whether the user has just spoken, or the agent is between two steps. */
  afterUser: boolean;
}

export interface TurnOptions extends StepOptions, DispatchOptions {
  /** L2 and L4 as they are now. Whatever has been sent already is left out here, not there. */
  gatherContext: (request: ContextRequest) => Promise<ContextItem[]>;
}

/** How often in a row a reply may be cut off, or discarded, before the turn gives up. */
const MAX_SETBACKS = 3;

/** Runs steps until the agent stops. It throws when the turn cannot go on, with a message for the user. */
export async function runTurn(options: TurnOptions, signal: AbortSignal): Promise<void> {
  const { journal, toolbox } = options;
  if (!journal.state.prefix) journal.record({ type: 'prefix', system: SYSTEM_PROMPT, tools: toolbox.definitions() });
  let setbacks = 0;
  let reply: Reply | undefined;
  for (;;) {
    // A paused reply is sent back as it is, with nothing after it.
    if (reply?.stopReason !== 'pause_turn') await addNews(options, !reply);
    reply = await runStep(options, signal);
    await dispatch(options, reply, signal);
    signal.throwIfAborted();
    switch (reply.stopReason) {
      case 'refusal':
        throw new Error(
          `The model declined to answer${reply.stopDetail ? `: ${reply.stopDetail}` : '.'} Another model may help.`,
        );
      case 'model_context_window_exceeded':
        throw new Error("The conversation has filled the model's context window. Start a new one.");
      case 'max_tokens':
        if (++setbacks >= MAX_SETBACKS)
          throw new Error('The reply keeps running into the output limit. Ask for less at a time.');
        journal.record({
          type: 'note',
          text: 'Your reply hit the output limit, and an unfinished tool call was dropped. Go on, in smaller pieces.',
        });
        break;
      case 'schema_enforcement_failed':
        if (++setbacks >= MAX_SETBACKS) throw new Error('The model keeps producing replies that the service rejects.');
        break;
      case 'pause_turn':
        break;
      default:
        setbacks = 0;
        if (reply.content.some((block) => block.type === 'tool_use') || journal.state.queue.size > 0) break;
        if (reply.content.length === 0) journal.notify('info', 'The model ended its turn without a reply.');
        return void journal.record({ type: 'turnEnded' });
    }
  }
}

/** Puts what the model has yet to hear into the newest message: queued words, review decisions, changed context. */
async function addNews({ journal, gatherContext }: TurnOptions, isFirstStep: boolean): Promise<void> {
  const afterUser = isFirstStep || journal.state.queue.size > 0;
  for (const [queuedId, message] of journal.state.queue) journal.record({ type: 'user', message, queuedId });
  const gathered = await gatherContext({ attachments: journal.state.unsentAttachments, afterUser });
  const { sent, unheardNotes, history } = journal.state;
  const items = gathered.filter(({ key, text }) => !key || sent.get(key) !== text);
  const notes = unheardNotes.map((note) => note.text);
  // Current models take no message of their own as the last one.
  if (history.messages.at(-1)?.role === 'assistant' && notes.length === 0)
    notes.push('You were interrupted. Go on from where you stopped.');
  if (notes.length > 0) items.push({ layer: 4, label: 'What happened meanwhile', text: reminder(notes.join('\n')) });
  if (items.length > 0 || history.needsClosing) journal.record({ type: 'context', items });
}
