import * as z from 'zod';
import { MAX_TIMEOUT_MS } from './command';
import { defineTool, type Tool } from './tool';

/** A background command or agent. */
export interface BackgroundTask {
  /** Waits for its end, at most this long, and says how it stands. */
  read(waitMs: number, signal: AbortSignal): Promise<string>;
  stop(): Promise<string>;
}

export interface Scheduler {
  create(cron: string, prompt: string, recurring: boolean): Promise<string>;
  /** Replaces the last one. Without a prompt, it only cancels that. */
  wakeIn(seconds: number, prompt?: string): string;
  cancel(id: string): boolean;
  list(): string;
}

const DEFAULT_WAIT_MS = 30_000;
const [MIN_WAKE_SECONDS, MAX_WAKE_SECONDS] = [60, 3600];
const taskId = z.string().describe("A background command's id, or a background agent's name");
const prompt = z.string().min(1).max(10_000);

/** They touch only what has passed the permission decision already. `find` throws for an unknown id. */
export function taskTools(find: (id: string) => BackgroundTask): Tool[] {
  return [
    defineTool({
      name: 'TaskOutput',
      description: "Read a background command's new output, or a background agent's report.",
      schema: z.object({
        task_id: taskId,
        block: z.boolean().optional().describe('Wait for its end; true unless set'),
        timeout: z.number().nonnegative().optional().describe('Milliseconds to wait: 30000 unless set, 600000 at most'),
      }),
      deferred: true,
      readOnly: true,
      prepare: ({ task_id, block = true, timeout = DEFAULT_WAIT_MS }) => ({
        subject: task_id,
        access: {},
        run: async ({ signal }) => ({
          content: await find(task_id).read(block ? Math.min(timeout, MAX_TIMEOUT_MS) : 0, signal),
        }),
      }),
    }),
    defineTool({
      name: 'TaskStop',
      description: 'Stop a background command, a monitor or a background agent.',
      schema: z.object({ task_id: taskId.optional(), shell_id: z.string().optional().describe('Same as task_id') }),
      deferred: true,
      prepare: ({ shell_id = '', task_id = shell_id }) => ({
        subject: task_id,
        access: {},
        run: async () => ({ content: await find(task_id).stop() }),
      }),
    }),
  ];
}

export function scheduleTools(scheduler: Scheduler): Tool[] {
  const call = (subject: string, answer: () => string | Promise<string>): ReturnType<Tool['prepare']> => ({
    subject,
    access: {},
    run: async () => ({ content: await answer() }),
  });
  const cancel = (id: string): string => {
    if (!scheduler.cancel(id)) throw new Error(`There is no schedule "${id}".\n${scheduler.list()}`);
    return 'Cancelled.';
  };
  const tools = [
    defineTool({
      name: 'CronCreate',
      description:
        'Schedule a prompt to yourself, if the user asks for that. It lasts while this conversation is open, ' +
        'and seven days at most. It carries no approval: what needs permission will still ask.',
      schema: z.object({
        cron: z.string().max(200).describe('Five fields, in local time: minute hour day month weekday'),
        prompt,
        recurring: z.boolean().optional().describe('False for once only'),
      }),
      prepare: ({ cron, prompt, recurring = true }) =>
        call(`${cron}: ${prompt}`, () => scheduler.create(cron, prompt, recurring)),
    }),
    defineTool({
      name: 'CronDelete',
      description: 'Cancel a scheduled prompt.',
      schema: z.object({ id: z.string() }),
      prepare: ({ id }) => call(id, () => cancel(id)),
    }),
    defineTool({
      name: 'CronList',
      description: 'List the scheduled prompts.',
      schema: z.object({}),
      readOnly: true,
      prepare: () => call('', () => scheduler.list()),
    }),
    defineTool({
      name: 'ScheduleWakeup',
      description: 'Be woken once, later, to go on with something. A new wake-up replaces the last.',
      schema: z.object({
        delaySeconds: z.number().optional().describe('60 to 3600'),
        reason: prompt.optional(),
        prompt: prompt.optional().describe('What you are told then'),
        stop: z.boolean().optional().describe('Cancel the wake-up instead'),
      }),
      prepare: ({ delaySeconds = 0, reason = 'Go on.', prompt = reason, stop }) => {
        const seconds = Math.min(Math.max(delaySeconds, MIN_WAKE_SECONDS), MAX_WAKE_SECONDS);
        return call(stop ? 'cancel' : prompt, () => scheduler.wakeIn(seconds, stop ? undefined : prompt));
      },
    }),
  ];
  return tools.map((tool) => ({ ...tool, deferred: true }));
}
