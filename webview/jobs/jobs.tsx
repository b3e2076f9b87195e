import './jobs.css';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { JobInfo } from '../../src/protocol/jobs';
import { send } from '../channel';
import { Icon, IconButton, Twistie } from '../controls';
import { status } from '../state';
import { VisibleText } from '../visible-text';

const ICONS: Partial<Record<JobInfo['kind'], string>> = { background: 'terminal', monitor: 'pulse', schedule: 'watch' };

/** What goes on beside the turns, above the input. */
export function JobList(): JSX.Element | null {
  const jobs = status.value!.jobs.filter(({ kind }) => kind in ICONS);
  if (jobs.length === 0) return null;
  return (
    <ul class="jobs" aria-label="Background work">
      {jobs.map((job) => (
        <JobRow key={job.id} job={job} />
      ))}
    </ul>
  );
}

/** Beside the line of a command that is running. */
export function RunningActions({ callId }: { callId: string }): JSX.Element | null {
  const job = status.value?.jobs.find((each) => each.callId === callId);
  if (!job) return null;
  const { id, kind } = job;
  return (
    <div class="running-actions">
      {kind === 'foreground' && (
        <IconButton icon="move" label="Move to background" onClick={() => send({ type: 'moveToBackground', id })} />
      )}
      <IconButton icon="debug-stop" label="End this command" onClick={() => send({ type: 'stopJob', id })} />
    </div>
  );
}

function JobRow({ job: { id, kind, label, text, tail, dueAt } }: { job: JobInfo }): JSX.Element {
  const [open, setOpen] = useState(false);
  const lines = tail ? tail.trimEnd().split(/\r\n?|\n/) : [];
  const due = dueAt && new Date(dueAt).toLocaleString([], { weekday: 'short', hour: 'numeric', minute: '2-digit' });
  return (
    <li>
      <div class="line faint">
        <Twistie open={open} onToggle={setOpen}>
          <Icon name={ICONS[kind]!} />
          <span class="clipped">{label}</span>{' '}
          <span class={`tool-brief ${due ? 'due' : 'clipped'}`}>{due ?? lines.at(-1)}</span>
        </Twistie>
        <IconButton
          icon={due ? 'close' : 'debug-stop'}
          label={`${due ? 'Cancel' : 'Stop'} ${label}`}
          onClick={() => send({ type: 'stopJob', id })}
        />
      </div>
      {open && (
        <div class="unfolded">
          <pre class="output">
            <VisibleText text={text} />
          </pre>
          {tail && <pre class="output faint">{lines.slice(-8).join('\n')}</pre>}
        </div>
      )}
    </li>
  );
}
