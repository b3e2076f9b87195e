import { once } from 'node:events';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import * as z from 'zod';
import type { Conversation } from '../../agent/conversation';
import { defaultTuning } from '../../agent/tuning';
import { Agent } from '../../compose';
import { MODES } from '../../protocol/modes';
import type { Tool } from '../../tools/tool';
import { statOf } from '../../workspace/disk';
import { standaloneHost } from '../standalone';
import { applyPermissions } from '../terminal/unattended';
import { Approver } from './approver';
import { eventTranslator } from './events';
import type { QueryEvent, QueryOptions, QueryResult } from './index';

const words = z.string().min(1);
const callable = z.custom((value) => typeof value === 'function', 'Expected a function');
/** Strict, since a misspelt `disallowedTools` would otherwise allow what it was meant to stop. */
const optionsSchema = z
  .strictObject({
    prompt: words,
    cwd: words,
    env: z.unknown(),
    model: words,
    permissionMode: z.enum(MODES),
    allowedTools: z.array(words),
    disallowedTools: z.array(words),
    tools: z.array(words),
    customTools: z.array(z.object({ name: words, description: words, inputSchema: z.object({}), run: callable })),
    approve: callable,
    resume: words,
    trust: z.boolean(),
    signal: z.instanceof(AbortSignal),
  })
  .partial()
  .required({ prompt: true });

export async function* runQuery(options: QueryOptions, interrupted: AbortSignal): AsyncGenerator<QueryEvent> {
  const checked = optionsSchema.safeParse(options);
  if (!checked.success) throw new TypeError(`query: ${z.prettifyError(checked.error)}`);
  const { cwd = '.', env = process.env, allowedTools: allow, disallowedTools: deny, approve, resume } = options;
  if (!statOf(cwd)?.isDirectory()) throw new Error(`${path.resolve(cwd)} is not a folder.`);
  const ownTools = options.customTools?.map((await import('./custom-tool')).asTool) ?? [];
  const agent = new Agent({
    ...standaloneHost(path.resolve(cwd), env, approve !== undefined),
    commandLine: { permissions: { allow, deny } },
    tuning: () => defaultTuning(env, false),
  });
  const events = new PassThrough({ objectMode: true });
  const left = new AbortController();
  let conversation: Conversation | undefined;
  try {
    conversation = await agent.open(resume && (await agent.library.resolve(resume)));
    const permissions = { mode: options.permissionMode, trust: options.trust ?? false, directories: [], settings: {} };
    const remarks = await applyPermissions(agent, conversation, permissions);
    yield { type: 'start', conversationId: conversation.id };
    if (remarks.length > 0) yield { type: 'notice', level: 'info', text: remarks.join('\n') };
    play(conversation, options, ownTools, AbortSignal.any([interrupted, left.signal]), (event) =>
      events.write(event),
    ).then(
      (result) => events.end(result),
      (error: unknown) => events.destroy(error as Error),
    );
    yield* events as AsyncIterable<QueryEvent>;
  } finally {
    left.abort();
    await conversation?.close();
  }
}

async function play(
  conversation: Conversation,
  { prompt, model, tools, approve }: QueryOptions,
  ownTools: Tool[],
  signal: AbortSignal,
  emit: (event: QueryEvent) => void,
): Promise<QueryResult> {
  const { view, toolbox } = conversation;
  toolbox.add(ownTools);
  if (tools) toolbox.limitTo([...tools, ...ownTools.map(({ name }) => name)]);
  if (model) await conversation.handle({ type: 'setModel', model });
  const translate = eventTranslator(view);
  conversation.subscribe((event) => {
    const translated = translate(event);
    if (translated) emit(translated);
  });

  const earlier = new Set(view.items.keys());
  const stopped = once(signal, 'abort').then(() => conversation.handle({ type: 'stop' }));
  if (!signal.aborted) conversation.send({ text: prompt, attachments: [], chips: [] });
  if (approve) await Promise.race([stopped, new Approver(conversation, approve, signal).attend()]);
  await conversation.whenIdle();

  const items = [...view.items.values()].filter(({ id }) => !earlier.has(id));
  const status = signal.aborted ? 'interrupted' : view.status.unfinished ? 'failed' : 'done';
  const text = items.findLast(({ kind }) => kind === (status === 'failed' ? 'notice' : 'reply'))?.text ?? '';
  return { type: 'result', conversationId: conversation.id, status, text, costUsd: view.status.costUsd };
}
