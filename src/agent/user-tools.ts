import { randomUUID } from 'node:crypto';
import type { Question } from '../protocol/prompts';
import { askUserTool } from '../tools/ask-user';
import { reportFindingsTool } from '../tools/report-findings';
import { taskTools } from '../tools/tasks';
import { artifactTool, endConversationTool, pushNotificationTool, sendUserFileTool } from '../tools/to-user';
import type { Tool } from '../tools/tool';
import type { Workspace } from '../workspace/workspace';
import type { Journal } from './journal';
import type { Prompts } from './prompts';
import { taskListOf } from './tasks';

export interface UserToolOptions {
  journal: Journal;
  prompts: Prompts;
  workspace: Workspace;
  interactive: boolean;
}

export const ENDED_NOTICE = 'The agent has ended this conversation. Start a new one, or rewind to an earlier message.';

/** The tools that speak to the user, each with no more of the conversation than it needs. */
export function userTools(options: UserToolOptions): Tool[] {
  const { journal, workspace } = options;
  const announce = (text: string): void => {
    if (options.interactive) journal.setStatus({ announcement: { id: randomUUID(), text } });
    else journal.notify('info', text);
  };
  return [
    ...taskTools(taskListOf(journal)),
    askUserTool((questions, signal) => answersTo(questions, options, signal)),
    reportFindingsTool,
    pushNotificationTool(announce),
    sendUserFileTool(workspace),
    artifactTool(workspace),
    endConversationTool(() => {
      journal.record({ type: 'ended' });
      journal.notify('warning', ENDED_NOTICE);
    }),
  ];
}

/** A new message takes the place of an answer. */
async function answersTo(
  questions: Question[],
  options: UserToolOptions,
  signal: AbortSignal,
): Promise<string[] | undefined> {
  const { journal, prompts, interactive } = options;
  const id = randomUUID();
  try {
    while (journal.state.queue.size === 0) {
      signal.throwIfAborted();
      if (!interactive || journal.state.preferences.mode === 'dontAsk') {
        throw new Error('Nobody can be asked in this run. Choose for yourself, and say what you chose.');
      }
      const answer = await prompts.ask({ kind: 'questions', id, questions }, signal);
      if (answer) return answer.answers;
    }
    return undefined;
  } finally {
    prompts.close(id);
  }
}
