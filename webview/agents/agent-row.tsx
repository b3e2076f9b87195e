import './agents.css';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { AgentItem } from '../../src/protocol/agents';
import { modelInfo } from '../../src/protocol/models';
import { counted } from '../../src/protocol/wording';
import { send } from '../channel';
import { Icon, IconButton, Twistie } from '../controls';
import { Markdown } from '../markdown/markdown';
import { itemSignal, status } from '../state';
import { ToolRow } from '../transcript/tool-row';

const STATE_ICONS = { running: 'loading', done: 'hubot', failed: 'error', stopped: 'circle-slash' };

export function AgentRow({ item }: { item: AgentItem }): JSX.Element {
  const [open, setOpen] = useState(false);
  const { name, state, model, calls, callCount, text } = item;
  const step = calls.findLast((call) => call.state === 'running' || call.state === 'waiting') ?? calls.at(-1);
  return (
    <div role="group" aria-label={`Agent ${name}`}>
      <div class={`line faint tool-${state}`}>
        <Twistie open={open} onToggle={setOpen}>
          <Summary item={item} />
        </Twistie>
        <Stop item={item} />
      </div>
      {!open && state === 'running' && step && (
        <div class="unfolded faint agent-step">
          {step.state === 'waiting' && 'Waiting: '}
          {step.name} {step.subject}
        </div>
      )}
      {open && (
        <div class="unfolded agent-details">
          <div class="faint agent-step">
            {modelInfo(model).name} · {counted(callCount, 'call')}
            {callCount > calls.length && `, the last ${calls.length} shown`}
          </div>
          {calls.map((call) => (
            <div key={call.id} class="row-tool">
              <ToolRow item={{ ...call, kind: 'tool', text: '' }} />
            </div>
          ))}
          {text && <Markdown text={text} />}
        </div>
      )}
    </div>
  );
}

/** Above the input, since their rows may have scrolled away long ago. */
export function BackgroundAgents(): JSX.Element | null {
  const items = (status.value?.runningAgents ?? []).flatMap((id) => {
    const item = itemSignal(id).value;
    return item?.kind === 'agent' && item.background ? item : [];
  });
  if (items.length === 0) return null;
  return (
    <ul class="background-agents" aria-label="Background agents">
      {items.map((item) => (
        <li key={item.id} class="line faint">
          <Summary item={item} />
          <Stop item={item} />
        </li>
      ))}
    </ul>
  );
}

function Summary({ item: { name, description, state, costUsd } }: { item: AgentItem }): JSX.Element {
  const cost = costUsd > 0 && (costUsd < 0.005 ? '<$0.01' : `$${costUsd.toFixed(2)}`);
  const brief = [(state === 'failed' || state === 'stopped') && state, cost].filter(Boolean).join(', ');
  return (
    <>
      <Icon name={STATE_ICONS[state]} spin={state === 'running'} />
      <span class="tool-name agent-name clipped">{name}</span> <span class="clipped">{description}</span>{' '}
      <span class="tool-brief clipped">{brief}</span>
    </>
  );
}

function Stop({ item: { name, state } }: { item: AgentItem }): JSX.Element | null {
  if (state !== 'running') return null;
  return <IconButton icon="stop-circle" label={`Stop ${name}`} onClick={() => send({ type: 'stopAgent', name })} />;
}
