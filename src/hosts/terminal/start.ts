import type { Conversation } from '../../agent/conversation';
import { Agent } from '../../compose';
import { standaloneHost } from '../standalone';
import type { Options } from './options';

export const SIGNAL_EXIT_CODES = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 };

export function createAgent(options: Options, interactive: boolean, atLimit?: () => boolean): Agent {
  return new Agent({
    ...standaloneHost(process.cwd(), process.env, interactive),
    commandLine: options.permissions.settings,
    mcpFlags: options.mcp,
    tuning: () => ({
      appendedPrompt: options.run.appendedPrompt,
      atLimit,
      hasBudget: options.run.maxBudgetUsd < Infinity,
    }),
  });
}

/** The id that `--resume` or `--continue` stands for. */
export async function savedConversation({ library }: Agent, options: Options): Promise<string | undefined> {
  if (options.resume) return library.resolve(options.resume);
  if (!options.continue) return undefined;
  const latest = await library.latest();
  if (!latest) throw new Error('This folder has no conversation to continue.');
  return latest.id;
}

export async function applyModel(conversation: Conversation, { model, run: { effort } }: Options): Promise<void> {
  if (model || effort)
    await conversation.handle({ type: 'setModel', model: model ?? conversation.view.status.model, effort });
}
