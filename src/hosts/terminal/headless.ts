import { stripVTControlCharacters } from 'node:util';
import { connectionFrom } from '../../agent/model/connection';
import { Agent } from '../../compose';
import type { ConversationEvent } from '../../protocol/events';
import type { Item } from '../../protocol/items';
import { HOW_TO_CONNECT, standaloneHost } from '../standalone';
import { listing } from './list';
import type { Options } from './options';
import { applyPermissions } from './unattended';

const EXIT_CODES = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 };

/** Runs one turn with nobody to ask. The answer goes to stdout, all else to stderr. Gives the exit code. */
export async function runHeadless(options: Options, text: string): Promise<number> {
  if (!connectionFrom(process.env)) throw new Error(`No API key is set. ${HOW_TO_CONNECT}`);
  const agent = createAgent(options);
  const latest = options.continue ? (await agent.library.latest())?.id : undefined;
  if (options.continue && !latest) throw new Error('This folder has no conversation to continue.');
  const saved = options.resume ? await agent.library.resolve(options.resume) : latest;

  const conversation = await agent.open(saved);
  try {
    if (conversation.view.status.readOnly) throw new Error('That conversation is open in another window or terminal.');
    const earlier = new Set(conversation.view.items.keys());
    if (!saved) for (const item of conversation.view.items.values()) reportProgress({ type: 'item', item });
    conversation.subscribe(reportProgress);
    for (const line of await applyPermissions(agent, conversation, options.permissions)) say(line);
    if (options.model) await conversation.handle({ type: 'setModel', model: options.model });

    // A server's prompt is a command only once that server has connected.
    if (text.startsWith('/mcp__')) await conversation.mcp.prepare();

    let exitCode: number | undefined;
    conversation.subscribe(({ type }) => type === 'returned' && (exitCode ??= 1));
    for (const [signal, code] of Object.entries(EXIT_CODES)) {
      process.once(signal, () => {
        exitCode = code;
        conversation.background.close();
        void conversation.handle({ type: 'stop' });
      });
    }
    conversation.send({ text, attachments: [], chips: [] });
    await conversation.whenIdle();
    const answer = finalAnswer([...conversation.view.items.values()].filter((item) => !earlier.has(item.id)));
    if (answer) process.stdout.write(`${process.stdout.isTTY ? printable(answer) : answer}\n`);
    if (process.stderr.isTTY) say(`To go on: redline -p --resume ${conversation.id}`);
    return exitCode ?? (conversation.view.status.unfinished ? 1 : 0);
  } finally {
    await conversation.close();
  }
}

export async function listConversations(options: Options): Promise<number> {
  process.stdout.write(printable(listing(await createAgent(options).library.list())));
  return 0;
}

function createAgent(options: Options): Agent {
  return new Agent({
    ...standaloneHost(process.cwd(), process.env, false),
    commandLine: options.permissions.settings,
    mcpFlags: options.mcp,
  });
}

function finalAnswer(items: Item[]): string {
  const closing = items.slice(items.findLastIndex((item) => item.kind === 'tool') + 1);
  return closing.flatMap((item) => (item.kind === 'reply' ? item.text : [])).join('\n');
}

function say(line: string): void {
  process.stderr.write(`redline: ${printable(line)}\n`);
}

function reportProgress(event: ConversationEvent): void {
  if (event.type === 'status' && event.patch.retry) {
    const { reason, at } = event.patch.retry;
    say(`${reason} Retrying in ${Math.ceil((at - Date.now()) / 1000)} s.`);
  }
  if (event.type !== 'item') return;
  const { item } = event;
  if (item.kind === 'notice') say(item.text);
  if (item.kind === 'tool' && item.state === 'refused') say(`${item.name}(${item.subject}) ${item.brief}`);
}

/** Text from a model or a file must not drive the terminal. */
function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/(?![\n\t])\p{Cc}/gu, '');
}
