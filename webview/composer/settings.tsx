import type { JSX } from 'preact';
import { modelInfo, MODELS, type Effort } from '../../src/protocol/models';
import { send } from '../channel';
import { Picker } from '../controls';
import { ModePicker } from '../permissions/mode-picker';
import { dollars, figure } from '../../src/protocol/figures';
import { shownScreen } from '../screen';
import { status } from '../state';

const EFFORT_NAMES: Record<Effort, string> = {
  low: 'Low',
  medium: 'Medium',
  high: 'High',
  xhigh: 'Extra high',
  max: 'Max',
};
const NEARLY_FULL_PERCENT = 80;

export function openModelPicker(): void {
  document.querySelector<HTMLElement>('.settings [aria-label="Model"]')?.click();
}

/** The line below the input. */
export function Settings(): JSX.Element {
  if (!status.value) return <div class="settings" />;
  const { effort, contextTokens, costUsd, readOnly, models } = status.value;
  const model = modelInfo(status.value.model, models);
  const offered = models ? [...models] : MODELS.filter(({ note }) => note);
  if (!offered.some(({ id }) => id === model.id)) offered.push(model);
  const pickModel = (id: string): void =>
    send({ type: 'setModel', model: id, effort: modelInfo(id, models).efforts.find((known) => known === effort) });
  return (
    <div class="settings">
      <ModePicker />
      <Picker
        label="Model"
        value={model.id}
        disabled={readOnly}
        options={offered.map(({ id, name, note }) => ({ value: id, name, note }))}
        onPick={pickModel}
      />
      {model.efforts.length > 0 && (
        <Picker<Effort | 'default'>
          label="Effort"
          value={effort ?? 'default'}
          disabled={readOnly}
          options={[
            { value: 'default', name: 'Effort', note: 'The model’s default' },
            ...model.efforts.map((value) => ({ value, name: EFFORT_NAMES[value] })),
          ]}
          onPick={(picked) =>
            send({ type: 'setModel', model: model.id, effort: picked === 'default' ? undefined : picked })
          }
        />
      )}
      <span class="usage faint">
        {contextTokens > 0 && <ContextMeter used={contextTokens} limit={model.contextTokens} />}
        {costUsd > 0 && (
          <button
            class="plain"
            title="Estimated cost of this conversation"
            onClick={() => (shownScreen.value = 'cost')}
          >
            {dollars(costUsd)}
          </button>
        )}
      </span>
    </div>
  );
}

function ContextMeter({ used, limit }: { used: number; limit: number }): JSX.Element {
  const percent = Math.min(100, Math.ceil((100 * used) / limit));
  return (
    <button
      class={percent >= NEARLY_FULL_PERCENT ? 'plain meter nearly-full' : 'plain meter'}
      aria-label={`Context used: ${percent}%`}
      onClick={() => (shownScreen.value = 'context')}
      title={`Context: ${figure(used)} of ${figure(limit)} tokens`}
    >
      <svg viewBox="0 0 14 14" aria-hidden="true">
        <circle cx="7" cy="7" r="5.5" opacity="0.3" />
        <circle cx="7" cy="7" r="5.5" pathLength={100} stroke-dasharray={`${percent} 100`} />
      </svg>
      {percent}%
    </button>
  );
}
