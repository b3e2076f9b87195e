import { modelInfo } from '../../protocol/models';
import { counted } from '../../protocol/wording';
import type { Message } from '../history';
import { askAside, conversationRequest, type StepOptions } from '../loop/step';
import { ModelError, type Reply } from '../model/model';
import { carriedOver, flattened } from './texts';

const SUMMARY_REQUEST = `The conversation is about to be replaced by your summary of it, and you will carry on from that alone. Call no tools. Write, in this order:
1. What the user wants, with every limit, preference and refusal that they stated, quoted word for word.
2. What you learned that you would otherwise have to find again: paths, names, commands, errors, decisions and their reasons.
3. What is done, what failed, and what is not verified.
4. What you were doing at this moment. Add no step that the user did not ask for.`;

/** Each try at a history that does not fit halves what is shown of it. */
const SHRINKING_TRIES = 5;
const CHARACTERS_PER_TOKEN = 2.5;

export interface Compaction {
  /** What the user asked the summary to dwell on. */
  focus?: string;
  /** The history is known not to fit the model. */
  overflowed?: boolean;
  /** The user asked for it. */
  manual?: boolean;
}

/** Replaces the history with a summary. If that fails it throws, and the history is as it was. */
export async function compact(
  options: StepOptions,
  { focus, overflowed, manual }: Compaction,
  signal: AbortSignal,
): Promise<void> {
  const { journal, hooks } = options;
  const trigger = manual ? 'manual' : 'auto';
  const objection = await hooks.beforeCompaction(trigger, focus, signal);
  if (objection) throw new Error(`A hook prevents compaction: ${objection}`);
  const instruction = focus
    ? `${SUMMARY_REQUEST}\nThe user asks you to dwell on: ${focus.toWellFormed()}`
    : SUMMARY_REQUEST;
  journal.setStatus({ compacting: true });
  try {
    const summary =
      (overflowed ? '' : await summariseInPlace(options, instruction, signal)) ||
      (await summariseExcerpt(options, instruction, signal));
    journal.record({ type: 'compaction', summary, text: carriedOver(summary, journal.state, options.mayQuote) });
    await hooks.afterCompaction(trigger, summary, signal);
  } finally {
    journal.setStatus({ compacting: false });
  }
}

/** Whether the context has passed the threshold, and a summary would make it much smaller than it is. */
export function isDueForCompaction({ journal, tuning }: StepOptions): boolean {
  const { contextTokens, leanestTokens, preferences } = journal.state;
  const threshold =
    (modelInfo(preferences.model, journal.view.status.models).contextTokens * tuning().compactAtPercent) / 100;
  // Without the second test, instructions that alone pass the threshold would be compacted at every step.
  return contextTokens > threshold && contextTokens > (leanestTokens ?? Infinity) * 1.5;
}

/** For when even a compacted conversation does not fit. */
export function whatFillsTheWindow({ journal }: StepOptions): string {
  const blocks = journal.state.history.messages.flatMap((message) => message.content);
  const largest =
    blocks
      .map((block) => (block.type === 'text' ? block.text : `[${block.type}]`))
      .sort((a, b) => b.length - a.length)[0] ?? '';
  const start = largest
    .replace(/<[^>]*>/g, '')
    .trim()
    .replace(/\s+/g, ' ')
    .slice(0, 100);
  return `The request is too long for the model even after compaction. Its largest part has ${counted(largest.length, 'character')} and starts "${start}". Shorten that, or choose a model with a larger window.`;
}

/** Extends the conversation's own request, so that it is read from the cache. Empty if that gives no summary. */
async function summariseInPlace(options: StepOptions, instruction: string, signal: AbortSignal): Promise<string> {
  const request = conversationRequest(options);
  const messages = [...options.journal.state.history.closed(), userMessage(instruction)];
  return askAside(options, 'Compaction', { ...request, messages }, signal).then(summaryIn, unlessAboutTheHistory);
}

/** Shows the history as plain text with the long parts cut, which no signature, image or size can spoil. */
async function summariseExcerpt(options: StepOptions, instruction: string, signal: AbortSignal): Promise<string> {
  const { model, effort } = options.journal.state.preferences;
  let characters = modelInfo(model, options.journal.view.status.models).contextTokens * CHARACTERS_PER_TOKEN;
  for (let tries = 0; tries < SHRINKING_TRIES; tries++) {
    const excerpt = flattened(options.journal.state.history.messages, characters);
    const system = 'You are a coding agent. What follows is your own conversation with a user, in excerpt.';
    const messages = [userMessage(`<conversation>\n${excerpt}\n</conversation>\n${instruction}`)];
    const reply = await askAside(options, 'Compaction', { model, effort, system, tools: [], messages }, signal).catch(
      unlessAboutTheHistory,
    );
    if (reply && summaryIn(reply)) return summaryIn(reply);
    if (reply) break;
    characters = excerpt.length / 2;
  }
  throw new Error('The model gave no summary.');
}

function summaryIn({ content, stopReason }: Reply): string {
  return stopReason === 'end_turn'
    ? content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n')
    : '';
}

function unlessAboutTheHistory(error: unknown): '' {
  if (error instanceof ModelError && error.fault) return '';
  throw error;
}

function userMessage(text: string): Message {
  return { role: 'user', content: [{ type: 'text', text: text.toWellFormed() }] };
}
