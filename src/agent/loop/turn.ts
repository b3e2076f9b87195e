import type { ContextRequest } from '../../context/source';
import { reminder } from '../../context/tags';
import type { ContextItem } from '../../store/entries';
import type { Reply } from '../model/model';
import type { ProblemWatch } from '../problems/watch';
import { followProvider } from '../provider-change';
import type { Admission } from './admission';
import { dispatch, type DispatchOptions } from './dispatch';
import { Recovery } from './recovery';
import { RutGuard } from './rut';
import { runStep, type StepOptions } from './step';
import { SYSTEM_PROMPT } from './system-prompt';
import { checkPriced } from './unpriced';

export interface TurnOptions extends StepOptions, DispatchOptions {
  /** Only where the host has language services. */
  problems?: ProblemWatch;
  /** Only where a user can send messages. */
  admission?: Admission;
  /** Asked between steps, in place of the spending cap. */
  pauses?: () => boolean;
  /** L2 and L4 as they are now. Whatever has been sent already is left out here, not there. */
  gatherContext: (request: Pick<ContextRequest, 'attachments' | 'afterUser'>) => Promise<ContextItem[]>;
}

/** How often in a row a reply may be cut off, or discarded, before the turn gives up. */
const MAX_SETBACKS = 3;
const SETBACKS: Record<string, { note?: string; givingUp: string }> = {
  max_tokens: {
    note: 'Your reply hit the output limit, and an unfinished tool call was dropped. Go on, in smaller pieces.',
    givingUp: 'The reply keeps running into the output limit. Ask for less at a time.',
  },
  model_context_window_exceeded: {
    note: 'Your reply filled the context window, and an unfinished tool call was dropped. Go on.',
    givingUp: "The reply keeps filling the model's context window. Ask for less at a time.",
  },
  schema_enforcement_failed: { givingUp: 'The model keeps producing replies that the service rejects.' },
};

/** Runs steps until the agent stops. It throws when the turn cannot go on, with a message for the user. */
export async function runTurn(options: TurnOptions, signal: AbortSignal): Promise<void> {
  const { journal, toolbox, hooks } = options;
  await hooks.startTurn(signal);
  const system = [SYSTEM_PROMPT, options.tuning().appendedPrompt].filter(Boolean).join('\n\n');
  if (!journal.state.prefix) journal.record({ type: 'prefix', system, tools: toolbox.definitions() });
  const recovery = new Recovery(options, signal);
  let guard = new RutGuard(journal);
  let setbacks = 0;
  let reply: Reply | undefined;
  for (;;) {
    if (hooks.halted) break;
    if (journal.state.queue.size > 0) guard = new RutGuard(journal);
    reply = await nextReply(options, recovery, reply, signal);
    await dispatch(options, reply, signal);
    signal.throwIfAborted();
    if (journal.state.ended || hooks.halted) break;
    const { stopReason, stopDetail, content } = reply;
    if (stopReason === 'refusal') {
      throw new Error(`The model declined to answer${stopDetail ? `: ${stopDetail}` : '.'} Another model may help.`);
    }
    const setback = SETBACKS[stopReason];
    setbacks = setback ? setbacks + 1 : 0;
    if (setback && setbacks >= MAX_SETBACKS) throw new Error(setback.givingUp);
    if (setback?.note) journal.record({ type: 'note', text: setback.note });
    if (stopReason === 'model_context_window_exceeded') await recovery.makeRoom();
    const hasCalls = content.some((block) => block.type === 'tool_use');
    await options.admission?.screen(signal);
    const hasMail = journal.state.queue.size > 0 || journal.state.hasNews;
    const meansToStop = !setback && !hasCalls && stopReason !== 'pause_turn' && !hasMail;
    if (meansToStop && !(await hooks.sendsBack(signal))) break;
    guard.check(reply);
    if (options.pauses ? options.pauses() : pausesAtCap(options)) return;
  }
  if (reply?.content.length === 0) journal.notify('info', 'The model ended its turn without a reply.');
  journal.record({ type: 'turnEnded' });
}

async function nextReply(
  options: TurnOptions,
  recovery: Recovery,
  last: Reply | undefined,
  signal: AbortSignal,
): Promise<Reply> {
  // A paused reply is sent back as it is, with nothing after it.
  if (last?.stopReason !== 'pause_turn') {
    await followProvider(options);
    checkPriced(options);
    await options.hooks.beforeRequest(signal);
    await options.problems?.report(signal);
    await addNews(options, !last || last.stopReason === 'model_context_window_exceeded', signal);
    if (await recovery.compactIfDue()) await addNews(options, true, signal);
  }
  for (;;) {
    try {
      const reply = await runStep(options, signal);
      recovery.reset();
      return reply;
    } catch (error) {
      await recovery.mend(error);
      await addNews(options, true, signal);
    }
  }
}

/** The system prompt is frozen, so an addition that it lacks goes with the newest message. */
export function appendedPromptItems({ journal, tuning }: TurnOptions): ContextItem[] {
  const { appendedPrompt } = tuning();
  if (!appendedPrompt || journal.state.prefix?.system.endsWith(appendedPrompt) !== false) return [];
  return [{ key: 'appendedPrompt', layer: 2, label: 'Added to the system prompt', text: reminder(appendedPrompt) }];
}

export function isAtCap({ journal: { state }, tuning }: TurnOptions): boolean {
  const { spendingCapUsd, atLimit } = tuning();
  return atLimit?.() === true || state.costUsd - state.costAtLastCap >= (spendingCapUsd || Infinity);
}

export function pausesAtCap(options: TurnOptions): boolean {
  if (!isAtCap(options)) return false;
  const { journal, tuning } = options;
  if (tuning().atLimit?.()) return true;
  const { costUsd } = journal.state;
  const cap = tuning().spendingCapUsd;
  journal.record({ type: 'capReached' });
  journal.notify(
    'warning',
    `Paused at the spending cap: this conversation has cost $${costUsd.toFixed(2)}. Continue allows another $${cap}.`,
  );
  return true;
}

/** Puts what the model has yet to hear into the newest message: queued words, review decisions, changed context. */
async function addNews(
  { journal, toolbox, gatherContext, admission }: TurnOptions,
  afresh: boolean,
  signal: AbortSignal,
): Promise<void> {
  const afterUser = afresh || journal.state.queue.size > 0;
  await admission?.letIn(signal);
  const gathered = await gatherContext({ attachments: journal.state.unsentAttachments, afterUser });
  const { sent, unheardNotes, history } = journal.state;
  const items = [...toolbox.contextItems(), ...gathered].filter(
    ({ key, basis, text }) => !key || sent.get(key) !== (basis ?? text),
  );
  const notes = unheardNotes.map((note) => note.text);
  // Current models take no message of their own as the last one.
  if (history.messages.at(-1)?.role === 'assistant' && notes.length === 0)
    notes.push('You were interrupted. Go on from where you stopped.');
  if (notes.length > 0) items.push({ layer: 4, label: 'What happened meanwhile', text: reminder(notes.join('\n')) });
  if (items.length > 0 || history.needsClosing) journal.record({ type: 'context', items });
}
