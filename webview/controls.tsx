// The only module that imports the UI toolkit.
import './controls.css';
import { provideVSCodeDesignSystem, vsCodeButton, vsCodeDropdown, vsCodeOption } from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren, type JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { onKeys, type KeyActions } from './keys';

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeDropdown(), vsCodeOption());

type Attributes = Record<string, unknown>;

export function Icon({ name, spin }: { name: string; spin?: boolean }): JSX.Element {
  return <i class={`codicon codicon-${name}${spin ? ' spin' : ''}`} aria-hidden="true" />;
}

interface ButtonProps {
  onClick: () => void;
  look?: 'primary' | 'secondary' | 'quiet';
  disabled?: boolean;
  title?: string;
  'aria-label'?: string;
  children: ComponentChildren;
}

export function Button({ look = 'secondary', children, ...rest }: ButtonProps): JSX.Element {
  return toolkitButton({ ...rest, class: look, appearance: look === 'primary' ? look : 'secondary' }, children);
}

type IconButtonProps = Pick<ButtonProps, 'onClick' | 'disabled'> & { icon: string; label: string };

export function IconButton({ icon, label, ...rest }: IconButtonProps): JSX.Element {
  return toolkitButton(
    { ...rest, class: 'icon', appearance: 'icon', 'aria-label': label, title: label },
    <Icon name={icon} />,
  );
}

function toolkitButton(
  { onClick, disabled = false, ...rest }: Pick<ButtonProps, 'onClick' | 'disabled'> & Attributes,
  children: ComponentChildren,
): JSX.Element {
  // The second half of a double click would land on whatever has taken the button's place, such as the next hunk.
  const onSingleClick = (event: MouseEvent): void => {
    if (!disabled && event.detail < 2) onClick();
  };
  // So would the repeats of a held Enter.
  const onKeyDown = onKeys({ Enter: ({ repeat }) => repeat });
  return h<Attributes>('vscode-button', { ...rest, disabled, onClick: onSingleClick, onKeyDown }, children);
}

interface PickerProps<Value> {
  label: string;
  value: Value;
  options: { value: Value; name: string; note?: string }[];
  onPick: (value: Value) => void;
  disabled?: boolean;
}

export function Picker<Value extends string>(props: PickerProps<Value>): JSX.Element {
  const { label, value, options, onPick, disabled = false } = props;
  const dropdown = useRef<HTMLElement & { value: string; open: boolean }>(null);
  useLayoutEffect(() => {
    dropdown.current!.value = value;
  }, [value]);
  const wasOpen = useRef(false);
  return h<Attributes>(
    'vscode-dropdown',
    {
      key: options.map((option) => option.value).join(),
      ref: dropdown,
      'aria-label': label,
      title: label,
      disabled,
      onChange: () => dropdown.current!.value !== value && onPick(dropdown.current!.value as Value),
      // An Escape that closes the list must not also stop the turn.
      onKeyDownCapture: () => (wasOpen.current = dropdown.current!.open),
      onKeyDown: onKeys({ Escape: () => wasOpen.current }),
    },
    <div slot="selected-value">{options.find((option) => option.value === value)?.name}</div>,
    options.map((option) =>
      h<Attributes>(
        'vscode-option',
        { key: option.value, value: option.value, selected: option.value === value },
        option.name,
        option.note && <small> {option.note}</small>,
      ),
    ),
  );
}

interface FieldProps {
  label: string;
  onInput: (text: string) => void;
  keys: KeyActions;
  /** Only for a field that the user has just asked for. */
  takesFocus?: boolean;
}

/** One line of text. It is native and never rewritten, which input methods depend on. */
export function Field({ label, onInput, keys, takesFocus }: FieldProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (takesFocus) input.current!.focus();
  }, []);
  return (
    <input
      ref={input}
      class="field"
      type="text"
      aria-label={label}
      placeholder={label}
      onInput={(event) => onInput(event.currentTarget.value)}
      onKeyDown={onKeys(keys)}
    />
  );
}

interface TwistieProps {
  open: boolean;
  onToggle: (open: boolean) => void;
  /** What only its icon shows. */
  description?: string;
  children: ComponentChildren;
}

/** A line that opens and closes what follows it. */
export function Twistie({ open, onToggle, description, children }: TwistieProps): JSX.Element {
  return (
    <button class="plain twistie" aria-expanded={open} aria-description={description} onClick={() => onToggle(!open)}>
      {children}
    </button>
  );
}

export function Chevron({ open }: { open: boolean }): JSX.Element {
  return <Icon name={open ? 'chevron-down' : 'chevron-right'} />;
}

interface NoteProps {
  level?: 'info' | 'warning' | 'error';
  icon?: string;
  children: ComponentChildren;
  action?: ComponentChildren;
}

export function Note({ level = 'info', icon = level, children, action }: NoteProps): JSX.Element {
  return (
    <div class={`note ${level}`}>
      <Icon name={icon} />
      <span class="note-text">{children}</span>
      {action}
    </div>
  );
}
