import './inspector.css';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import type { CacheUse, Inspection } from '../../src/protocol/inspection';
import { modelInfo } from '../../src/protocol/models';
import { counted } from '../../src/protocol/wording';
import { send } from '../channel';
import { ScreenFrame } from '../screen-frame';
import { status } from '../state';
import { dollars, figure, share } from '../../src/protocol/figures';
import { Layers, tokensIn } from './layers';
import { inspection } from './state';

/** Less than this is rounding. */
const LEAST_USD = 1e-6;

/** What the model is sent, and what it has cost. It follows the conversation while it is open. */
export function Inspector({ at }: { at: 'context' | 'cost' }): JSX.Element {
  const { id, contextTokens, costUsd, working, model = '' } = status.value ?? {};
  useEffect(() => send({ type: 'inspect' }), [id, contextTokens, costUsd, working]);
  const shown = inspection.value?.conversationId === id ? inspection.value : undefined;
  const root = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const heading = root.current!.querySelector<HTMLElement>(`[data-at="${at}"]`);
    heading?.focus();
    heading?.scrollIntoView({ block: 'start' });
  }, [at, !shown]);
  return (
    <ScreenFrame name="Inspector" title="Context" frame={root}>
      {shown && (
        <>
          <p class="faint">
            {shown.cache ? '' : 'About '}
            {figure(tokensIn(shown.items))} of {figure(modelInfo(model, status.value?.models).contextTokens)} tokens
            {shown.cache ? '; the parts are estimates.' : ' will go with your first message.'}
          </p>
          <Layers items={shown.items} />
          {shown.cache && <Cache {...shown.cache} />}
          <Cost {...shown} />
        </>
      )}
    </ScreenFrame>
  );
}

function Cache({ promptTokens, readTokens, miss }: CacheUse): JSX.Element {
  return (
    <>
      <h2>Cache</h2>
      <p>
        The latest request read {figure(readTokens)} of {figure(promptTokens)} tokens ({share(readTokens, promptTokens)}
        ) from the cache{miss ? `, because ${miss}.` : '.'}
      </p>
    </>
  );
}

function Cost({ turns, costUsd }: Inspection): JSX.Element {
  const rewound = costUsd - turns.reduce((sum, turn) => sum + turn.costUsd, 0);
  const amount = (usd: number): JSX.Element => <span class="amount">{dollars(usd)}</span>;
  const isUnpriced = costUsd === 0 && turns.some((turn) => turn.requests > 0);
  return (
    <>
      <h2 data-at="cost" tabIndex={-1} class="line">
        Cost {isUnpriced ? <span class="amount faint">No price is known for this model</span> : amount(costUsd)}
      </h2>
      <ul aria-label="Cost by turn">
        {turns.map(({ label, requests, promptTokens, readTokens, outputTokens, misses, costUsd }, index) => (
          <li key={index}>
            <p class="line">
              <span class="clipped">{label}</span> {!isUnpriced && amount(costUsd)}
            </p>
            <p class="faint detail">
              {counted(requests, 'request')}, {figure(promptTokens)} in ({share(readTokens, promptTokens)} cached),{' '}
              {figure(outputTokens)} out{misses.length > 0 && `. Cache miss: ${misses.join('; ')}`}
            </p>
          </li>
        ))}
        {rewound > LEAST_USD && <li class="line">Rewound turns {amount(rewound)}</li>}
      </ul>
    </>
  );
}
