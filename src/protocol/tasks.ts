export const TASK_STATES = ['pending', 'in_progress', 'completed'] as const;

/** One line of the agent's task list. */
export interface Task {
  id: string;
  subject: string;
  status: (typeof TASK_STATES)[number];
  /** The subject as it reads while under way: "Running the tests". */
  activeForm?: string;
  description?: string;
  owner?: string;
  blockedBy?: string[];
  metadata?: Record<string, unknown>;
}
