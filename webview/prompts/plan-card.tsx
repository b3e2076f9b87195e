import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { CommandOf } from '../../src/protocol/commands';
import { MODE_LABELS } from '../../src/protocol/modes';
import type { PlanPrompt } from '../../src/protocol/prompts';
import { send } from '../channel';
import { Button, Field, Icon, IconButton } from '../controls';
import { Markdown } from '../markdown/markdown';
import { useArmed } from './guard';

export function PlanCard({ prompt: { id, text, path, nextModes } }: { prompt: PlanPrompt }): JSX.Element {
  const [comment, setComment] = useState('');
  const armed = useArmed(JSON.stringify([text, nextModes]));
  const answer = (mode: CommandOf<'answerPlan'>['mode']): void =>
    send({ type: 'answerPlan', id, mode, comments: comment.trim() ? [{ text: comment.trim() }] : undefined });
  return (
    <section class="card prompt" aria-label="Plan" tabIndex={-1}>
      <h3>
        <Icon name="checklist" />
        Go ahead with this plan?
        <IconButton icon="go-to-file" label="Edit the plan" onClick={() => send({ type: 'openFile', path })} />
      </h3>
      <Markdown text={text} />
      <div class="actions">
        {nextModes.map((mode) => (
          <Button
            look={mode === 'default' ? 'primary' : 'secondary'}
            title={MODE_LABELS[mode].meaning}
            disabled={!armed}
            onClick={() => answer(mode)}
          >
            Approve: {MODE_LABELS[mode].name}
          </Button>
        ))}
        <Button disabled={!armed} onClick={() => answer('plan')}>
          Keep planning
        </Button>
      </div>
      <Field
        label="Comment on the plan (optional)"
        onInput={setComment}
        keys={{ Enter: () => armed && comment.trim() !== '' && answer('plan') }}
      />
    </section>
  );
}
