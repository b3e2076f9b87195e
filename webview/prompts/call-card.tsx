import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { shown, type FileChange } from '../../src/protocol/changes';
import type { CommandOf } from '../../src/protocol/commands';
import { awaitedChanges, type CallPrompt } from '../../src/protocol/prompts';
import { counted, listed } from '../../src/protocol/wording';
import { send } from '../channel';
import { Button, Chevron, Field, Icon, Note, Twistie } from '../controls';
import { callQuestion, spokenPrompt } from '../spoken';
import { changes } from '../state';
import { VisibleText } from '../visible-text';
import { useArmed } from './guard';
import { Remember } from './remember';

type Choice = CommandOf<'answer'>['choice'];

/** A longer command is not quoted on a button, where only a part of it would fit. */
const MAX_QUOTED_CHARACTERS = 40;

export function CallCard({ prompt }: { prompt: CallPrompt }): JSX.Element {
  const { id, tool, subject, purpose, reason, remember, afterRefusal } = prompt;
  const [remembering, setRemembering] = useState(false);
  const [ownReason, setOwnReason] = useState('');
  const { accepted: awaited, undecided } = awaitedChanges(prompt, changes.value);
  const files = awaited.map(shown);
  const armed = useArmed(JSON.stringify([subject, reason, afterRefusal, files, undecided.length]));

  const answer = (choice: Choice): void => {
    if (choice === 'deny') send({ type: 'answer', id, choice, reason: ownReason.trim() || undefined });
    else send({ type: 'answer', id, choice, files });
  };
  const blocked = files.length === 0 && undecided.length > 0;
  const button = (choice: Choice, label: ComponentChildren, look?: 'primary'): JSX.Element => (
    <Button look={look} disabled={!armed || (blocked && choice !== 'deny')} onClick={() => answer(choice)}>
      <span>{label}</span>
    </Button>
  );
  const accepted = counted(files.length, 'file');
  const quoted = subject.length <= MAX_QUOTED_CHARACTERS && /^[ -~]*$/.test(subject) ? <code>{subject}</code> : 'this';

  return (
    <section class="card prompt" aria-label="Approval" aria-description={spokenPrompt(prompt)} tabIndex={-1}>
      <h3>
        <Icon name={tool === 'Bash' ? 'terminal' : 'shield'} />
        {callQuestion(tool)}
      </h3>
      {prompt.agent && <p class="faint">Asked by the agent {prompt.agent}</p>}
      <pre class="code subject">
        <VisibleText text={subject} />
      </pre>
      {(purpose || reason) && (
        <div>
          {purpose && <p>{purpose}</p>}
          {reason && <p class="faint reason">{reason}</p>}
        </div>
      )}
      {afterRefusal && (
        <Note>
          You rejected or altered an edit that Redline has yet to hear of.
          {files.length > 0 && ` Running also accepts the ${accepted} still under review.`}
        </Note>
      )}
      {undecided.length > 0 && (
        <Note level="warning">Decide on {listed(undecided.map(nameOf))} before this can run.</Note>
      )}
      <div class="actions">
        {afterRefusal ? (
          <>
            {button('deny', 'Send back', 'primary')}
            {button('allow', 'Run with what I kept')}
          </>
        ) : (
          <>
            {files.length === 0 && button('allow', 'Allow', 'primary')}
            {files.length > 0 &&
              button(
                'allow',
                <>
                  Accept {accepted} and run {quoted}
                </>,
                'primary',
              )}
            {files.length > 0 && button('allowAndKeepApplying', 'Apply and keep going for this turn')}
            {button('deny', 'Deny')}
            {remember && (
              <Twistie open={remembering} onToggle={setRemembering}>
                <Chevron open={remembering} />
                Don’t ask again
              </Twistie>
            )}
          </>
        )}
      </div>
      {remember && remembering && !afterRefusal && (
        <Remember
          key={remember.rules.join()}
          offer={remember}
          accepts={files.length}
          disabled={!armed || blocked}
          onAllow={(remembered) => send({ type: 'answer', id, choice: 'allow', files, remember: remembered })}
        />
      )}
      <Field
        label="Reason for saying no (optional)"
        onInput={setOwnReason}
        keys={{ Enter: () => armed && ownReason.trim() !== '' && answer('deny') }}
      />
    </section>
  );
}

function nameOf({ label, stale }: FileChange): string {
  return stale.length > 0 ? `${label} (stale)` : label;
}
