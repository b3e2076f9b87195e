import * as z from 'zod';
import { BUILT_IN_AGENTS, DEFAULT_AGENT } from '../context/agents/built-in';
import { EFFORTS, type Effort } from '../protocol/models';
import { shortened } from '../protocol/wording';
import { defineTool, type Access, type RunContext, type Tool, type ToolOutcome } from './tool';

/** A task for a subagent. What is left out comes from the agent's file, or else from the conversation. */
export interface Task {
  description: string;
  prompt: string;
  type?: string;
  model?: string;
  effort?: Effort;
  background?: boolean;
  name?: string;
  isolated?: boolean;
}

export interface Delegation {
  /** What starting it would do. The agent's own calls are each decided later. */
  access: Access;
  run(context: Pick<RunContext, 'signal' | 'callId'>): Promise<ToolOutcome>;
}

/** It throws for an unknown type. */
export type Delegate = (task: Task) => Promise<Delegation>;

export interface Messaging {
  send(to: string, message: string): Promise<string>;
  list(): string;
}

/** What subagents call the conversation's own agent. */
export const MAIN_AGENT = 'main';

export function agentTool(delegate: Delegate): Tool {
  const types = BUILT_IN_AGENTS.map(({ name, description }) => `${name} (${description})`).join(', ');
  return defineTool({
    name: 'Agent',
    description:
      'Hand a task to a subagent, and get its report. It has its own context and knows only your prompt, so say ' +
      'what you know and what you want back. Calls made together run side by side, up to ten; give each its own ' +
      `files. The user does not read the report unless they open it. Types: ${types}, and any listed in a reminder.`,
    deferred: true,
    // Each of its calls passes the gate by itself, so several can start together.
    readOnly: true,
    schema: z.object({
      description: z.string().trim().min(1).describe('The task in a few words, for the user'),
      prompt: z.string().trim().min(1),
      subagent_type: z.string().optional().describe(`${DEFAULT_AGENT} unless set`),
      model: z.string().optional().describe('opus, sonnet, haiku or an id'),
      effort: z.enum(EFFORTS).optional(),
      run_in_background: z.boolean().optional().describe('Return at once. The report comes by itself; do not poll.'),
      name: z
        .string()
        .regex(/^[\w-]{1,64}$/)
        .optional()
        .describe('For SendMessage'),
      isolation: z.literal('worktree').optional().describe('Work in a git worktree; the changes come back at the end'),
    }),
    async prepare({ subagent_type: type, run_in_background: background, isolation, ...task }) {
      const delegation = await delegate({ ...task, type, background, isolated: isolation !== undefined });
      const where = delegation.access.isolated ? ', in a new git worktree' : '';
      return { ...delegation, subject: `${task.description}${where}` };
    },
  });
}

export function messagingTools(messaging: Messaging): Tool[] {
  return [
    defineTool({
      name: 'SendMessage',
      description:
        'Write to a subagent. A running one reads it at its next step; one that has ended goes on in the ' +
        `background, with all that it knew. A subagent reaches the agent that started it as "${MAIN_AGENT}".`,
      deferred: true,
      schema: z.object({ to: z.string(), message: z.string().trim().min(1), summary: z.string().optional() }),
      prepare: ({ to, message, summary }) => ({
        subject: `${to}: ${summary ?? shortened(message, 200)}`,
        access: {},
        run: async () => ({ content: await messaging.send(to, message), shown: message }),
      }),
    }),
    defineTool({
      name: 'ListAgents',
      description: "List this conversation's subagents, with the task and state of each.",
      deferred: true,
      readOnly: true,
      schema: z.object({}),
      prepare: () => ({ subject: '', access: {}, run: () => Promise.resolve({ content: messaging.list() }) }),
    }),
  ];
}
