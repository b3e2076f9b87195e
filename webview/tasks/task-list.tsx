import './tasks.css';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Task } from '../../src/protocol/tasks';
import { Chevron, Icon, Twistie } from '../controls';
import { status } from '../state';

const MARKS: Record<Task['status'], { icon: string; spoken: string }> = {
  pending: { icon: 'circle-large-outline', spoken: 'To do' },
  in_progress: { icon: 'arrow-circle-right', spoken: 'In progress' },
  completed: { icon: 'pass', spoken: 'Done' },
};

/** A finished list goes away with its turn. */
export function TaskList(): JSX.Element | null {
  const [open, setOpen] = useState(false);
  const { tasks, working } = status.value!;
  const done = tasks.filter((task) => task.status === 'completed').length;
  if (tasks.length === 0 || (done === tasks.length && !working)) return null;
  const current = tasks.find((task) => task.status === 'in_progress');
  return (
    <section class="card tasks" aria-label="Tasks">
      <div class="line">
        <Twistie open={open} onToggle={setOpen}>
          <Chevron open={open} />
          <span class="task-count">
            Tasks: {done} of {tasks.length}
          </span>{' '}
          {!open && <span class="clipped faint">{current?.activeForm || current?.subject}</span>}
        </Twistie>
      </div>
      {open && (
        <ul>
          {tasks.map(({ id, status: state, subject, description }) => (
            <li key={id} class={state === 'completed' ? 'faint' : ''} title={description}>
              <Icon name={MARKS[state].icon} />
              <span class="unseen">{MARKS[state].spoken}: </span>
              {subject}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
