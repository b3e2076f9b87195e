import * as z from 'zod';
import { shortened } from '../protocol/wording';
import { defineTool, type Tool, type ToolOutcome } from './tool';

export interface Planning {
  enter(): Promise<ToolOutcome>;
  /** Waits for the user's answer. */
  present(plan: string, signal: AbortSignal): Promise<ToolOutcome>;
}

export function planTools(planning: Planning): Tool[] {
  return [
    defineTool({
      name: 'EnterPlanMode',
      description:
        'Switch to plan mode, where you only explore, before a large change whose approach the user should agree to.',
      deferred: true,
      schema: z.object({}),
      prepare: () => ({ subject: '', access: {}, run: () => planning.enter() }),
    }),
    defineTool({
      name: 'ExitPlanMode',
      description: 'Present your plan and wait. The user may edit it, comment on it, approve it or send it back.',
      deferred: true,
      schema: z.object({
        plan: z
          .string()
          .trim()
          .min(1)
          .describe('Markdown: what will change, in which files, and how you will check it'),
      }),
      prepare: ({ plan }) => ({
        subject: shortened(plan.split('\n', 1)[0]!.replace(/^#+\s*/, ''), 100),
        access: {},
        run: ({ signal }) => planning.present(plan, signal),
      }),
    }),
  ];
}
