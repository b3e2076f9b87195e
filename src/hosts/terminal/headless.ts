import type { Conversation } from '../../agent/conversation';
import type { Command } from '../../protocol/commands';
import type { ConversationEvent } from '../../protocol/events';
import { parseSlash, slashMeaning } from '../../protocol/slash';
import { messageOf } from '../../protocol/wording';
import { UsageError, type Options } from './options';
import { printable } from './printable';
import { RunRecord, type Outcome } from './run-record';
import { applyModel, createAgent, savedConversation, SIGNAL_EXIT_CODES } from './start';
import { applyPermissions } from './unattended';

/** Runs one turn with nobody to ask. The answer goes to stdout, all else to stderr. Gives the exit code. */
export async function runHeadless(options: Options, text: string): Promise<number> {
  const record = new RunRecord(options.run);
  const command = slashMeaning(text);
  let signalCode: number | undefined;
  let conversation: Conversation | undefined;
  try {
    const agent = createAgent(options, false, () => record.limitReached !== undefined);
    if (command?.type !== 'openScreen') await agent.model.route();
    const saved = await savedConversation(agent, options);
    const opened = (conversation = await agent.open(saved));
    if (opened.view.status.readOnly) throw new Error('That conversation is open in another window or terminal.');
    if (!saved) for (const item of opened.view.items.values()) reportProgress({ type: 'item', item }, record);
    opened.subscribe((event) => reportProgress(event, record));
    for (const line of await applyPermissions(agent, opened, options.permissions)) say(line);
    await applyModel(opened, options);
    // A server's prompt is a command only once that server has connected.
    if (text.startsWith('/mcp__')) await opened.mcp.prepare();

    for (const [signal, code] of Object.entries(SIGNAL_EXIT_CODES)) {
      process.once(signal, () => {
        signalCode = code;
        opened.background.close();
        void opened.handle({ type: 'stop' });
      });
    }
    record.follow(opened);
    const outcome = await (command ? runCommand(opened, command, text, options) : runMessage(opened, text, record));
    if (outcome.subtype === 'success') print(outcome.text, options);
    record.finish(outcome);
    if (process.stderr.isTTY && !command) say(`To go on: redline -p --resume ${opened.id}`);
    return signalCode ?? Number(outcome.subtype !== 'success');
  } catch (error) {
    record.finish({ subtype: 'error_during_execution', text: messageOf(error) });
    throw error;
  } finally {
    await conversation?.close();
  }
}

async function runMessage(conversation: Conversation, text: string, record: RunRecord): Promise<Outcome> {
  let returned = false;
  let notice: string | undefined;
  conversation.subscribe((event) => {
    if (event.type === 'returned') returned = true;
    if (event.type === 'item' && event.item.kind === 'notice') notice = event.item.text;
    if (event.type === 'item' && event.item.kind === 'reply') notice = undefined;
  });
  conversation.send({ text, attachments: [], chips: [] });
  await conversation.whenIdle();
  if (!returned && !conversation.view.status.unfinished) return { subtype: 'success', text: record.answer };
  const limit = record.limitReached;
  if (limit) say(limit.text);
  return limit ?? { subtype: 'error_during_execution', text: notice ?? 'The turn did not finish.' };
}

async function runCommand(
  conversation: Conversation,
  command: Command,
  text: string,
  options: Options,
): Promise<Outcome> {
  if (command.type === 'compact') {
    const earlier = new Set(conversation.view.items.keys());
    await conversation.handle(command);
    await conversation.whenIdle();
    const items = [...conversation.view.items.values()].filter(({ id }) => !earlier.has(id));
    const summary = items.find(({ kind }) => kind === 'summary');
    if (summary) return { subtype: 'success', text: summary.text };
    return { subtype: 'error_during_execution', text: items.at(-1)?.text ?? 'Nothing was compacted.' };
  }
  const screen =
    command.type === 'openScreen' && (await (await import('./screens')).screenText(command.screen, conversation));
  if (!screen) throw new UsageError(`/${parseSlash(text)?.name} does not work with -p.`);
  if (screen.failed) print(screen.text, options);
  return { subtype: screen.failed ? 'error_during_execution' : 'success', text: screen.text };
}

function print(text: string, { run }: Options): void {
  if (text && run.format === 'text') process.stdout.write(`${process.stdout.isTTY ? printable(text) : text}\n`);
}

function say(line: string): void {
  process.stderr.write(`redline: ${printable(line)}\n`);
}

function reportProgress(event: ConversationEvent, record: RunRecord): void {
  if (event.type === 'status' && event.patch.retry) {
    const { reason, at } = event.patch.retry;
    say(`${reason} Retrying in ${Math.ceil((at - Date.now()) / 1000)} s.`);
  }
  if (event.type !== 'item') return;
  const { item } = event;
  if (item.kind === 'notice') say(item.text);
  const asker = item.kind === 'agent' ? `Agent ${item.name}: ` : '';
  for (const { id, name, subject, state, brief } of item.kind === 'agent'
    ? item.calls
    : item.kind === 'tool'
      ? [item]
      : [])
    if (state === 'refused' && record.noteDenial(id, name)) say(`${asker}${name}(${subject}) ${brief}`);
}
