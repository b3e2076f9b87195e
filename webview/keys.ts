/** By chord, such as `Enter`, `Shift+Tab` or `Mod+Enter` (Ctrl or Cmd). An action that returns `false` passes the key on. */
export type KeyActions = Record<string, ((event: KeyboardEvent) => unknown) | undefined>;

/** What `Mod` is called on this machine. */
export const MODIFIER = navigator.userAgent.includes('Mac') ? 'Command' : 'Control';

const KEY_CODE_OF_INPUT_METHOD = 229;

/** The key handler of every field. Keys that confirm or cancel a composition belong to the input method. */
export function onKeys(actions: KeyActions): (event: KeyboardEvent) => void {
  return (event) => {
    if (event.isComposing || event.keyCode === KEY_CODE_OF_INPUT_METHOD) return;
    const held = [(event.ctrlKey || event.metaKey) && 'Mod', event.altKey && 'Alt', event.shiftKey && 'Shift'];
    const action = actions[[...held.filter(Boolean), event.key].join('+')];
    if (!action || action(event) === false) return;
    event.preventDefault();
    event.stopPropagation();
  };
}
