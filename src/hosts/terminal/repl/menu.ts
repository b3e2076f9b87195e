import type { Command } from '../../../protocol/commands';
import type { View } from '../../../protocol/view';
import { bold, clipped, cyan, faint, visible, wrapped } from './style';

export interface Choice {
  label: string;
  detail?: string;
  choose: () => unknown;
  /** It leaves the dialog open, as a tick does. */
  stays?: boolean;
}

export interface Dialog {
  /** Printed above in full, since it may be longer than the window. It is safe for the terminal already. */
  body?: string;
  title: string;
  choices: Choice[];
  /** What else tells this question from another that reads the same. */
  key?: unknown;
}

/** What a dialog works with. */
export interface Desk {
  view: View;
  width: number;
  send: (command: Command) => Promise<void>;
  /** Shows the dialog that `next` gives, for as long as it gives one. */
  open: (next: () => Dialog | undefined) => void;
  /** What stands in the input, and the way to use it up. */
  typed: string;
  takeTyped: () => string;
}

const GUARD_MS = 350;
const SHOWN_CHOICES = 8;

/**
 * The choices of one dialog. Typing ahead answers nothing: letters go to the input, and a dialog that came unasked has
 * no choice selected until Down is pressed, after a pause in the typing.
 */
export class Menu {
  dialog?: Dialog;
  private meaning = '';
  private asked = false;
  private selected = -1;
  private guard?: NodeJS.Timeout;

  constructor(private readonly redraw: () => void) {}

  /** `asked`: the user opened it. */
  show(dialog: Dialog | undefined, asked: boolean): void {
    const meaning = dialog ? meaningOf(dialog) : '';
    this.dialog = dialog;
    if (meaning === this.meaning) return;
    this.meaning = meaning;
    this.asked = asked;
    this.selected = -1;
    this.startGuard();
  }

  /** False if the key is the input's. */
  press(key: string, inputTakesDown: boolean): boolean {
    if (!this.dialog) return false;
    const { choices } = this.dialog;
    const isInside = this.selected >= 0;
    if (this.guard) {
      if (!this.asked) this.startGuard();
      return false;
    }
    if (key === 'down' && (isInside || !inputTakesDown))
      this.selected = Math.min(this.selected + 1, choices.length - 1);
    else if (key === 'up' && isInside) this.selected = Math.max(this.selected - 1, 0);
    else if (key === 'return' && isInside) {
      const choice = choices[this.selected];
      if (!choice?.stays) this.selected = -1;
      choice?.choose();
    } else {
      this.selected = -1;
      return false;
    }
    return true;
  }

  draw(width: number): string[] {
    if (!this.dialog) return [];
    const { title, choices } = this.dialog;
    const first = Math.max(this.selected - SHOWN_CHOICES + 1, 0);
    const rows = choices.slice(first, first + SHOWN_CHOICES).map(({ label, detail }, index) => {
      const name = clipped(label, width - 3);
      const room = width - name.length - 5;
      const rest = detail && room > 5 ? `  ${faint(clipped(detail, room))}` : '';
      return (first + index === this.selected ? cyan(`› ${name}`) : `  ${name}`) + rest;
    });
    const more = choices.length - first - rows.length;
    const hint = this.guard ? '' : this.selected < 0 ? '↓ to choose' : '↑↓ to move, Enter to confirm';
    return ['', bold(wrapped(visible(title), width)), ...rows, faint(`  ${more > 0 ? `${more} more · ` : ''}${hint}`)];
  }

  private startGuard(): void {
    clearTimeout(this.guard);
    this.guard = setTimeout(() => {
      this.guard = undefined;
      if (this.asked) this.selected = 0;
      this.redraw();
    }, GUARD_MS).unref();
  }
}

export function meaningOf({ title, body, key }: Dialog): string {
  return JSON.stringify([title, body, key]);
}
