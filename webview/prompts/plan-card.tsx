import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { CommandOf } from '../../src/protocol/commands';
import { MODE_LABELS } from '../../src/protocol/modes';
import { PLAN_APPROVALS, type PlanPrompt } from '../../src/protocol/prompts';
import { hasEditor, send } from '../channel';
import { Button, Field, Icon, Note } from '../controls';
import { Markdown } from '../markdown/markdown';
import { useArmed } from './guard';

export function PlanCard({ prompt: { id, text, path, nextModes, comments } }: { prompt: PlanPrompt }): JSX.Element {
  const [typed, setTyped] = useState('');
  const armed = useArmed(nextModes.join());
  const comment = typed.trim();
  const answer = (mode: CommandOf<'answerPlan'>['mode']): void =>
    send({ type: 'answerPlan', id, mode, comments: comment ? [{ text: comment }] : undefined });
  return (
    <section class="card prompt" aria-label="Plan" tabIndex={-1}>
      <Markdown text={text} />
      {comments.length > 0 && (
        <ul aria-label="Your comments">
          {comments.map(({ quote, text: said }, index) => (
            <li key={index} title={quote}>
              <Note icon="comment">{said}</Note>
            </li>
          ))}
        </ul>
      )}
      <div class="actions plan-question">
        <h3>
          <Icon name="checklist" />
          Go ahead with this plan?
        </h3>
        {hasEditor && (
          <Button look="quiet" onClick={() => send({ type: 'openFile', path })}>
            Edit or comment
          </Button>
        )}
      </div>
      <div class="actions">
        {PLAN_APPROVALS.filter(([mode]) => nextModes.includes(mode)).map(([mode, label]) => (
          <Button
            key={mode}
            look={mode === 'default' ? 'primary' : 'secondary'}
            title={MODE_LABELS[mode].meaning}
            disabled={!armed}
            onClick={() => answer(mode)}
          >
            {label}
          </Button>
        ))}
        <Button disabled={!armed} onClick={() => answer('plan')}>
          Keep planning
        </Button>
      </div>
      <Field
        label="Comment on the plan (optional)"
        onInput={setTyped}
        keys={{ Enter: () => armed && comment !== '' && answer('plan') }}
      />
    </section>
  );
}
