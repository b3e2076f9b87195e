import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import type { Conversation } from '../../agent/conversation';
import type { Agent } from '../../compose';
import { MODES } from '../../protocol/modes';
import type { OpenConversations } from '../panel/conversations';

export type Answer = [status: number, body: object];

const MAX_BODY_BYTES = 4 * 2 ** 20;
const startSchema = z.strictObject({
  prompt: z.string().trim().min(1),
  model: z.string().min(1).optional(),
  permissionMode: z.enum(MODES).optional(),
});

/** Starts a conversation that a person can then join in the browser. */
export async function startConversation(conversations: OpenConversations, request: IncomingMessage): Promise<Answer> {
  if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES)) {
    return [413, { error: 'The body needs a Content-Length, of 4 MB at most.' }];
  }
  const given = startSchema.safeParse(await json(request));
  if (!given.success) return [400, { error: z.prettifyError(given.error) }];
  const { prompt, model, permissionMode } = given.data;
  const conversation = await conversations.acquire(crypto.randomUUID(), { model });
  try {
    if (permissionMode) await conversation.permissions.setMode(permissionMode);
    conversation.send({ text: prompt, attachments: [], chips: [] });
    return [201, progressOf(conversation)];
  } finally {
    void conversations.release(conversation);
  }
}

export async function describeConversation(
  agent: Agent,
  conversations: OpenConversations,
  id: string,
): Promise<Answer> {
  if (!agent.store.log(id).exists) return [404, { error: 'There is no such conversation.' }];
  const conversation = await conversations.acquire(id, {});
  const progress = progressOf(conversation);
  void conversations.release(conversation);
  return [200, progress];
}

function progressOf({ id, view: { status, items, changes } }: Conversation): object {
  const state =
    status.prompts.length > 0 ? 'waiting' : status.working ? 'working' : status.unfinished ? 'stopped' : 'done';
  const text = [...items.values()].findLast(({ kind }) => kind === (state === 'stopped' ? 'notice' : 'reply'))?.text;
  const pending = [...changes.values()].filter(({ stage }) => stage === 'pending').map(({ label }) => label);
  return { id, state, text, pending, costUsd: status.costUsd };
}
