import { meaningOf, Menu, type Desk, type Dialog } from './menu';
import { PromptDialogs } from './prompts';

/** Which dialog is on screen: the one that the user opened, else what holds up the turn, else what is on offer. */
export class Dialogs {
  readonly menu: Menu;
  private readonly prompts: PromptDialogs;
  private readonly putOff = new Set<string>();
  private opened?: () => Dialog | undefined;
  private printedFor?: string;

  constructor(
    desk: Desk,
    private readonly print: (text: string) => void,
    redraw: () => void,
  ) {
    this.menu = new Menu(redraw);
    this.prompts = new PromptDialogs(desk);
  }

  open(next: () => Dialog | undefined): void {
    this.opened = next;
    this.printedFor = undefined;
  }

  update(): void {
    const opened = this.opened?.();
    if (!opened) this.opened = undefined;
    const dialog =
      opened ?? this.prompts.waiting() ?? this.prompts.offered().find((each) => !this.putOff.has(meaningOf(each)));
    this.menu.show(dialog, opened !== undefined);
    if (!dialog?.body || meaningOf(dialog) === this.printedFor) return;
    this.printedFor = meaningOf(dialog);
    this.print(dialog.body);
  }

  /** False if there is none, or if the turn waits for it. */
  close(): boolean {
    const { dialog } = this.menu;
    if (!dialog || (!this.opened && this.prompts.waiting())) return false;
    this.putOff.add(meaningOf(dialog));
    this.opened = undefined;
    return true;
  }
}
