import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button, Field, IconButton } from '../controls';

interface RemarkProps {
  label: string;
  verb: string;
  onSubmit: (text: string) => void;
  onClose: () => void;
}

/** A few words to the model, typed where they apply. */
export function Remark({ label, verb, onSubmit, onClose }: RemarkProps): JSX.Element {
  const [text, setText] = useState('');
  const [opener] = useState(document.activeElement as HTMLElement | null);
  const close = (): void => {
    opener?.focus({ preventScroll: true });
    onClose();
  };
  const submit = (): void => {
    if (!text.trim()) return;
    onSubmit(text.trim());
    close();
  };
  return (
    <div class="remark">
      <Field label={label} takesFocus onInput={setText} keys={{ Enter: submit, Escape: close }} />
      <Button disabled={!text.trim()} onClick={submit}>
        {verb}
      </Button>
      <IconButton icon="close" label="Cancel" onClick={close} />
    </div>
  );
}
