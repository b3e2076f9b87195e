import './questions.css';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Question, QuestionsPrompt } from '../../src/protocol/prompts';
import { send } from '../channel';
import { Button, Field } from '../controls';
import { useArmed } from './guard';

interface Choice {
  picked: string[];
  own: string;
}

/** Where only one answer counts, the user's own words replace the option. */
function answerOf({ picked, own }: Choice, { multiSelect }: Question): string {
  return [...(multiSelect || !own.trim() ? picked : []), own.trim()].filter(Boolean).join(', ');
}

export function QuestionsCard({ prompt: { id, questions } }: { prompt: QuestionsPrompt }): JSX.Element {
  const [choices, setChoices] = useState(questions.map((): Choice => ({ picked: [], own: '' })));
  const armed = useArmed(id);
  const answers = questions.map((question, index) => answerOf(choices[index]!, question));
  const ready = armed && answers.every(Boolean);
  const submit = (): void => send({ type: 'answerQuestions', id, answers });
  const [first] = questions;
  const isOneChoice = questions.length === 1 && !first!.multiSelect && !first!.options.some(({ preview }) => preview);
  // The arrow keys also click the options that they pass, but with no `detail`.
  const answerByPointer = ({ detail }: MouseEvent, label: string): void => {
    if (isOneChoice && armed && detail === 1) send({ type: 'answerQuestions', id, answers: [label] });
  };
  return (
    <section class="card prompt questions" aria-label="Questions" tabIndex={-1}>
      {questions.map(({ question, multiSelect, options }, index) => {
        const { picked, own } = choices[index]!;
        const change = (patch: Partial<Choice>): void =>
          setChoices((all) => all.with(index, { ...all[index]!, ...patch }));
        const toggled = (label: string): string[] =>
          !multiSelect
            ? [label]
            : picked.includes(label)
              ? picked.filter((other) => other !== label)
              : [...picked, label];
        return (
          <fieldset>
            <legend>{question}</legend>
            {options.map(({ label, description, preview }) => (
              <label>
                <input
                  type={multiSelect ? 'checkbox' : 'radio'}
                  name={`${id}-${index}`}
                  checked={picked.includes(label) && (multiSelect || !own.trim())}
                  disabled={!multiSelect && own.trim() !== ''}
                  onClick={(event) => answerByPointer(event, label)}
                  onChange={() => change({ picked: toggled(label) })}
                />
                <span>
                  {label} {description && <span class="faint">{description}</span>}
                  {preview && picked.includes(label) && <pre class="output">{preview}</pre>}
                </span>
              </label>
            ))}
            <Field
              label="Your own answer"
              onInput={(text) => change({ own: text })}
              keys={{ Enter: () => ready && submit() }}
            />
          </fieldset>
        );
      })}
      <div class="actions">
        <Button look="primary" disabled={!ready} onClick={submit}>
          Answer
        </Button>
        <Button disabled={!armed} onClick={() => send({ type: 'answerQuestions', id })}>
          Skip
        </Button>
      </div>
    </section>
  );
}
