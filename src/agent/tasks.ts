import { reminder } from '../context/tags';
import type { Task } from '../protocol/tasks';
import type { ContextItem, Entry } from '../store/entries';
import { taskLine, type TaskList } from '../tools/tasks';
import type { Journal } from './journal';

const STALE_AFTER_STEPS = 10;
const KEY = 'tasks';

/** The task list, folded from the log. */
export class TaskState {
  list: Task[] = [];
  highestId = 0;
  /** Whether the model should be shown the list again. */
  due = false;
  private quietSteps = 0;

  apply(entry: Entry): void {
    if (entry.type === 'tasks') {
      this.list = entry.tasks;
      this.highestId = Math.max(this.highestId, ...entry.tasks.map((task) => Number(task.id)));
    }
    if (entry.type === 'tasks' || (entry.type === 'context' && entry.items.some((item) => item.key === KEY))) {
      this.quietSteps = 0;
      this.due = false;
    } else if (entry.type === 'compaction' || (entry.type === 'assistant' && ++this.quietSteps >= STALE_AFTER_STEPS)) {
      this.due = true;
    }
  }
}

export function taskListOf(journal: Journal): TaskList {
  return {
    get: () => journal.state.tasks.list,
    set: (tasks) => void journal.record({ type: 'tasks', tasks }),
    newId: () => String(journal.state.tasks.highestId + 1),
  };
}

/** The list, after compaction and whenever open tasks have gone unmentioned for a while. */
export function taskItems(journal: Journal): ContextItem[] {
  const { list, due } = journal.state.tasks;
  if (!due || list.every((task) => task.status === 'completed')) return [];
  const lines = list.map((task) => taskLine(task) + (task.description ? `: ${task.description}` : ''));
  const text = reminder(`Your task list. Bring it up to date if it is behind:\n${lines.join('\n')}`);
  const why = 'It has not been mentioned for a while, or the history was compacted';
  // The basis differs each time, so that an unchanged list is sent again.
  return [
    {
      key: KEY,
      basis: String(journal.state.history.callIds.size + journal.state.userWords.length),
      layer: 4,
      label: 'Task list',
      why,
      text,
    },
  ];
}
