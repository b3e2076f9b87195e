import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ToolItem } from '../../src/protocol/items';
import { Sources } from '../cards/sources';
import { ToolCardView } from '../cards/tool-card';
import { hasEditor, send } from '../channel';
import { Icon, IconButton, Twistie } from '../controls';
import { RunningActions } from '../jobs/jobs';
import { ChangeCards, changesByItem, PastDiff } from '../review/change-card';
import { Counts } from '../review/file-label';
import { VisibleText } from '../visible-text';

const TAIL_LINES = 6;
const TOOL_ICONS: Record<string, string> = {
  Read: 'file',
  Attached: 'mention',
  Grep: 'search',
  Glob: 'search',
  Bash: 'terminal',
  PowerShell: 'terminal-powershell',
  'You ran': 'terminal',
  Monitor: 'pulse',
  Edit: 'edit',
  Write: 'edit',
  NotebookEdit: 'edit',
  LSP: 'symbol-method',
  OpenFile: 'go-to-file',
  Move: 'arrow-right',
  Delete: 'trash',
  WebFetch: 'globe',
  WebSearch: 'globe',
  Skill: 'book',
  ToolSearch: 'search',
  AskUserQuestion: 'question',
  PushNotification: 'bell',
  EnterPlanMode: 'checklist',
  ExitPlanMode: 'checklist',
  TodoWrite: 'checklist',
  TaskCreate: 'checklist',
  TaskUpdate: 'checklist',
};
/** For names that would fill a side bar's line, or mean nothing to a reader. */
const PLAIN_NAMES: Record<string, string> = {
  AskUserQuestion: 'Ask',
  PushNotification: 'Notify',
  TodoWrite: 'Tasks',
  EnterPlanMode: 'Start planning',
  ExitPlanMode: 'Plan',
};
/** While these run it is the user who is busy, so nothing spins. */
const ASKING_TOOLS = new Set(['AskUserQuestion', 'ExitPlanMode']);
const STATE_ICONS: Partial<Record<ToolItem['state'], string>> = {
  running: 'loading',
  failed: 'error',
  refused: 'circle-slash',
};

export function ToolRow({ item }: { item: ToolItem }): JSX.Element {
  const [open, setOpen] = useState(item.name === 'You ran');
  const live = changesByItem.value.get(item.id);
  if (live) return <ChangeCards changes={live} />;
  if (item.card) return <ToolCardView card={item.card} />;
  const { name, state, subject, brief, text, path, line, diffs, images } = item;
  const phase = state === 'running' && ASKING_TOOLS.has(name) ? 'waiting' : state;
  return (
    <>
      <div class={`line faint tool-${state}`}>
        <Twistie open={open} onToggle={setOpen} description={state === 'done' ? undefined : state}>
          <Icon name={STATE_ICONS[phase] ?? TOOL_ICONS[name] ?? 'tools'} spin={phase === 'running'} />
          <span class="tool-name">{PLAIN_NAMES[name] ?? name}</span>{' '}
          <span class={path || diffs ? 'clipped path' : 'clipped'}>
            <bdi>{subject.slice(0, 300)}</bdi>
          </span>{' '}
          {diffs && <Counts diffs={diffs} />}
          <span class="tool-brief clipped">{brief ?? (state === 'failed' && 'failed')}</span>
        </Twistie>
        {state === 'running' && <RunningActions callId={item.id} />}
        {path && hasEditor && (
          <IconButton icon="go-to-file" label="Open file" onClick={() => send({ type: 'openFile', path, line })} />
        )}
      </div>
      {!open && state === 'running' && text && <pre class="unfolded output tail">{tailOf(plain(text))}</pre>}
      {item.sources && <Sources sources={item.sources} />}
      {images && (
        <div class={`unfolded pictures ${open ? 'large' : ''}`}>
          {images.map((image) => (
            <img src={image} alt={`Image from ${subject}`} />
          ))}
        </div>
      )}
      {open && diffs?.map((diff) => <PastDiff diff={diff} />)}
      {open && !diffs && (
        <div class="unfolded">
          <pre class="output">
            <VisibleText text={subject} />
          </pre>
          {text && (
            <pre class="output faint" tabIndex={0}>
              {plain(text)}
            </pre>
          )}
        </div>
      )}
    </>
  );
}

/** Without a terminal's colour and cursor codes. */
function plain(output: string): string {
  // eslint-disable-next-line no-control-regex
  return output.replace(/\x1b\[[\d;?]*[A-Za-z]/g, '');
}

function tailOf(output: string): string {
  return output
    .trimEnd()
    .split(/\r\n?|\n/)
    .slice(-TAIL_LINES)
    .join('\n');
}
