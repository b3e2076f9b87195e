import { draft } from './composer/draft';

/**
 * VS Code gives the focus back to the panel as a whole, as when its tab is chosen again, and keys would go nowhere.
 * It passes to the field that last had it, or else to the input. Never to a button, which a typed space would press.
 */
export function catchReturningFocus(): void {
  let field: HTMLElement | undefined;
  let isPointing = false;
  document.addEventListener('focusin', (event) => {
    const [target] = event.composedPath();
    field = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement ? target : undefined;
    if (field?.matches('[type=checkbox], [type=radio]')) field = undefined;
  });
  document.addEventListener('pointerdown', () => (isPointing = true), { capture: true });
  window.addEventListener('blur', () => (isPointing = false));
  const restore = (): void => {
    // A click places the focus itself, and a selection may be about to be copied.
    if (isPointing || getSelection()?.toString()) return;
    if (!document.hasFocus() || document.activeElement !== document.body) return;
    if (field?.isConnected) field.focus();
    else draft.focus();
  };
  window.addEventListener('focus', () => setTimeout(restore));
}
