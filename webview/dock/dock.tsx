import './dock.css';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { BackgroundAgents } from '../agents/agent-row';
import { send } from '../channel';
import { Button, Icon, Note } from '../controls';
import { JobList } from '../jobs/jobs';
import { ChangeBars } from '../review/change-bar';
import { Rewound } from '../rewind/rewind';
import { panel, status } from '../state';
import { Queue } from './queue';
import { TaskList } from '../tasks/task-list';

export function Banner(): JSX.Element | null {
  const { banner } = panel.value;
  if (!banner) return null;
  return (
    <div class="banner">
      <Note>{banner}</Note>
    </div>
  );
}

/** What stands above the input. */
export function Dock(): JSX.Element | null {
  if (!status.value) return null;
  const { readOnly, unfinished, working, retry, queue, compacting } = status.value;
  return (
    <div class="dock">
      {panel.value.restricted && (
        <Note icon="shield">Restricted Mode: Redline only reads until you trust this folder.</Note>
      )}
      {readOnly && (
        <Note icon="lock" action={<Button onClick={() => send({ type: 'takeOver' })}>Take over</Button>}>
          Read-only: this conversation is open elsewhere.
        </Note>
      )}
      {compacting && (
        <div class="line faint">
          <Icon name="fold" />
          Compacting the conversation…
        </div>
      )}
      {retry && <Retry {...retry} />}
      {unfinished && !working && !readOnly && (
        <Note icon="debug-pause" action={<Button onClick={() => send({ type: 'continue' })}>Continue</Button>}>
          The last turn did not finish.
        </Note>
      )}
      <Rewound />
      <BackgroundAgents />
      <JobList />
      <TaskList />
      <ChangeBars />
      <Queue queue={queue} />
    </div>
  );
}

function Retry({ at, reason }: { at: number; reason: string }): JSX.Element {
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), 250);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.ceil((at - Date.now()) / 1000);
  return (
    <Note level="warning" icon="sync">
      {reason} {seconds > 0 ? `Retrying in ${seconds} s.` : 'Retrying…'}
    </Note>
  );
}
