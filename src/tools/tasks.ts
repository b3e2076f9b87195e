import * as z from 'zod';
import { TASK_STATES, type Task } from '../protocol/tasks';
import { defineTool, type PreparedCall, type Tool } from './tool';

export interface TaskList {
  get(): Task[];
  set(tasks: Task[]): void;
  /** An id that no task has had. */
  newId(): string;
}

const MAX_TASKS = 200;
const WHEN = 'Keep the list for work of three steps or more; the user sees it.';
const words = z.string().trim().min(1);
const details = {
  description: z.string().optional(),
  activeForm: z.string().optional().describe('Such as "Running the tests"'),
  metadata: z.record(z.string(), z.unknown()).optional(),
};

export function taskLine({ id, status, subject, owner, blockedBy }: Task): string {
  return `#${id} [${status}] ${subject}${owner ? ` (${owner})` : ''}${blockedBy?.length ? `, after #${blockedBy.join(', #')}` : ''}`;
}

/** Claude Code has two sets of names for its task list. Here both work on the same one. */
export function taskTools(list: TaskList): Tool[] {
  const find = (id: string): Task => {
    const task = list.get().find((candidate) => candidate.id === id);
    if (!task) throw new Error(`There is no task #${id}. TaskList shows the ids.`);
    return task;
  };
  const answering = (subject: string, answer: () => string): PreparedCall => ({
    subject,
    access: {},
    run: () => Promise.resolve({ content: answer() }),
  });
  return [
    defineTool({
      name: 'TodoWrite',
      deferred: true,
      description: `Replace the whole task list. ${WHEN} Have one task in progress, and mark each as soon as it is done.`,
      schema: z.object({
        todos: z
          .array(z.object({ content: words, status: z.enum(TASK_STATES), activeForm: details.activeForm }))
          .max(MAX_TASKS),
      }),
      prepare: ({ todos }) =>
        answering(`${todos.filter((todo) => todo.status === 'completed').length} of ${todos.length} done`, () => {
          const earlier = [...list.get()];
          const first = Number(list.newId());
          const tasks = todos.map(({ content: subject, status, activeForm }, index): Task => {
            const at = earlier.findIndex((task) => task.subject === subject);
            return {
              ...(at < 0 ? { id: `${first + index}` } : earlier.splice(at, 1)[0]!),
              subject,
              status,
              activeForm,
            };
          });
          list.set(withoutDeadLinks(tasks));
          return 'The task list is updated.';
        }),
    }),
    defineTool({
      name: 'TaskCreate',
      deferred: true,
      description: `Add a task to the list. ${WHEN}`,
      schema: z.object({ subject: words, ...details }),
      prepare: (input) =>
        answering(input.subject, () => {
          if (list.get().length >= MAX_TASKS)
            throw new Error(`The list holds ${MAX_TASKS} tasks at most. Delete some.`);
          const task: Task = { ...input, id: list.newId(), status: 'pending' };
          list.set([...list.get(), task]);
          return `Created ${taskLine(task)}`;
        }),
    }),
    defineTool({
      name: 'TaskUpdate',
      deferred: true,
      description: 'Change a task. Mark it in progress when you start it, and completed only when it is wholly done.',
      schema: z.object({
        taskId: z.coerce.string(),
        status: z.enum([...TASK_STATES, 'deleted']).optional(),
        subject: words.optional(),
        owner: z.string().optional(),
        addBlocks: z.array(z.string()).optional(),
        addBlockedBy: z.array(z.string()).optional(),
        ...details,
      }),
      prepare: ({ taskId, status, addBlocks = [], addBlockedBy = [], metadata, ...changed }) =>
        answering(find(taskId).subject, () => {
          const old = find(taskId);
          [...addBlocks, ...addBlockedBy].forEach(find);
          if (status === 'deleted') {
            list.set(withoutDeadLinks(list.get().filter((task) => task !== old)));
            return `Deleted #${taskId}.`;
          }
          const merged = metadata ? { ...old.metadata, ...metadata } : old.metadata;
          const next = after({ ...old, ...changed, status: status ?? old.status, metadata: merged }, addBlockedBy);
          list.set(
            list
              .get()
              .map((task) => (task === old ? next : addBlocks.includes(task.id) ? after(task, [taskId]) : task)),
          );
          return taskLine(next);
        }),
    }),
    defineTool({
      name: 'TaskGet',
      deferred: true,
      readOnly: true,
      description: 'Show one task in full.',
      schema: z.object({ taskId: z.coerce.string() }),
      prepare: ({ taskId }) => answering(`#${taskId}`, () => JSON.stringify(find(taskId))),
    }),
    defineTool({
      name: 'TaskList',
      deferred: true,
      readOnly: true,
      description: 'List the tasks.',
      schema: z.object({}),
      prepare: () => answering('', () => list.get().map(taskLine).join('\n') || 'The list is empty.'),
    }),
  ];
}

function after(task: Task, ids: string[]): Task {
  return ids.length === 0 ? task : { ...task, blockedBy: [...new Set([...(task.blockedBy ?? []), ...ids])] };
}

function withoutDeadLinks(tasks: Task[]): Task[] {
  const isKnown = (id: string): boolean => tasks.some((task) => task.id === id);
  return tasks.map((task) => (task.blockedBy ? { ...task, blockedBy: task.blockedBy.filter(isKnown) } : task));
}
