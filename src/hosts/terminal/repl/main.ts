import fs from 'node:fs/promises';
import type { Conversation } from '../../../agent/conversation';
import type { Agent } from '../../../compose';
import type { Handlers, HostCommand } from '../../../protocol/commands';
import { PanelController } from '../../panel/controller';
import { OpenConversations } from '../../panel/conversations';
import type { Options } from '../options';
import { printable } from '../printable';
import { applyModel, createAgent, savedConversation, SIGNAL_EXIT_CODES } from '../start';
import { applyPermissions } from '../unattended';
import { listenToKeys, takeKeyboard } from './keyboard';
import { Repl } from './repl';
import { bold, faint } from './style';

/** Runs the chat until the user leaves. Gives the exit code. */
export async function runRepl(options: Options, version: string): Promise<number> {
  const agent = createAgent(options, true);
  await agent.model.route();
  const conversations = new OpenConversations(agent);
  try {
    // It is opened here, since a panel would start a new one in place of one that cannot be read.
    const first = await conversations.acquire((await savedConversation(agent, options)) ?? crypto.randomUUID(), {});
    await applyFlags(agent, first, options);
    // The terminal sends no other command to its host.
    const hostHandlers = {
      exportMarkdown: async () => repl.say(`Saved as ${await exportToFile(agent, controller.shownStatus!.id)}`),
    } as Partial<Handlers<HostCommand>> as Handlers<HostCommand>;
    const preferences = { mode: options.permissions.mode, model: options.model, effort: options.run.effort };
    const controller: PanelController = new PanelController({
      agent,
      conversations,
      hostHandlers,
      post: (events) => repl.hear(events),
      printsInOrder: true,
      remembered: { conversationId: first.id, preferences },
      remember: () => {},
    });
    const repl = new Repl(agent, controller, first.view.snapshot());
    await controller.conversation();
    void conversations.release(first);
    console.log(
      `${bold(`Redline ${version}`)} ${faint(printable(agent.paths.folder))}\n${faint('/help lists the commands and keys.')}`,
    );
    const code = await converse(repl, options.prompt);
    const { id, title } = controller.shownStatus!;
    if (title) console.log(faint(`\nTo go on: redline --resume ${id}`));
    return code;
  } finally {
    await conversations.closeAll();
  }
}

/** While another window has the conversation, they wait for the take-over. */
async function applyFlags(agent: Agent, conversation: Conversation, options: Options): Promise<void> {
  if (!conversation.view.status.readOnly) {
    await applyPermissions(agent, conversation, options.permissions);
    return applyModel(conversation, options);
  }
  const unsubscribe = conversation.subscribe(() => {
    if (conversation.view.status.readOnly) return;
    unsubscribe();
    // The other listeners must hear this event before those that the flags cause.
    queueMicrotask(
      () => void applyFlags(agent, conversation, options).catch((error: unknown) => conversation.report(error)),
    );
  });
}

async function converse(repl: Repl, prompt: string): Promise<number> {
  for (const [signal, code] of Object.entries(SIGNAL_EXIT_CODES)) process.once(signal, () => repl.leave(code));
  // The terminal has gone.
  process.stdin.on('error', () => repl.leave(SIGNAL_EXIT_CODES.SIGHUP));
  const giveBack = (): void => takeKeyboard(false);
  process.once('exit', giveBack);
  takeKeyboard(true);
  listenToKeys(repl);
  try {
    return await repl.run(prompt);
  } finally {
    process.off('exit', giveBack);
    giveBack();
  }
}

async function exportToFile(agent: Agent, id: string): Promise<string> {
  const text = await (await import('../../panel/export')).markdownOf(agent, id);
  const file = `redline-${new Date().toLocaleString('sv').replace(/\D/g, '-')}.md`;
  await fs.writeFile(file, text, { flag: 'wx' });
  return file;
}
