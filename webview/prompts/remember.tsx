import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { CommandOf } from '../../src/protocol/commands';
import type { CallPrompt } from '../../src/protocol/prompts';
import { counted } from '../../src/protocol/wording';
import { Button } from '../controls';
import { shortName } from '../permissions/file-link';
import { follow } from '../transcript/scrolling';

type Remembered = NonNullable<CommandOf<'answer'>['remember']>;

interface RememberProps {
  offer: NonNullable<CallPrompt['remember']>;
  /** How many pending files allowing would accept. */
  accepts: number;
  disabled: boolean;
  onAllow: (remembered: Remembered) => void;
}

/** The rules that would allow such calls from now on. Enter does nothing here but break the line: only a button grants. */
export function Remember({ offer, accepts, disabled, onAllow }: RememberProps): JSX.Element {
  const [texts, setTexts] = useState(offer.rules);
  // Opening anything in the transcript stops it following, which would leave these buttons out of sight.
  useEffect(follow, []);
  const rules = texts.map((text) => text.trim()).filter(Boolean);
  const button = (scope: Remembered['scope'], label: string): JSX.Element => (
    <Button disabled={disabled || rules.length === 0} onClick={() => onAllow({ scope, rules })}>
      {label}
    </Button>
  );
  return (
    <div class="remember" role="group" aria-label="Don't ask again">
      {offer.rules.map((rule, index) => (
        <textarea
          key={index}
          class="field"
          aria-label={offer.rules.length > 1 ? `Rule ${index + 1}` : 'Rule'}
          rows={1}
          spellcheck={false}
          defaultValue={rule}
          onInput={({ currentTarget }) => setTexts(texts.with(index, currentTarget.value))}
        />
      ))}
      <div class="actions">
        {button('conversation', 'Allow in this conversation')}
        {offer.file && button('always', 'Always allow')}
      </div>
      <p class="faint" title={offer.file}>
        {offer.file && `“Always” saves to ${shortName(offer.file)}. `}
        {accepts > 0 && `Allowing also accepts the ${counted(accepts, 'file')} under review.`}
      </p>
    </div>
  );
}
