import type { Agent } from '../../../compose';
import type { Chip } from '../../../protocol/attachments';
import type { Command } from '../../../protocol/commands';
import type { ConversationEvent, PanelEvent, Snapshot } from '../../../protocol/events';
import { parseSlash, type Screen as ScreenName } from '../../../protocol/slash';
import { View } from '../../../protocol/view';
import { messageOf, titleFrom } from '../../../protocol/wording';
import type { PanelController } from '../../panel/controller';
import { printable } from '../printable';
import { Completions } from './completions';
import { Dialogs } from './dialogs';
import { Draft } from './draft';
import { TERMINAL_COMMANDS } from './help';
import { takeKeyboard, type KeyListener } from './keyboard';
import type { Desk, Dialog } from './menu';
import { showScreen } from './open-screen';
import { pickJob } from './pickers';
import { changesOf, reviewDialog } from './review';
import { fullOutput } from './rows';
import { Screen } from './screen';
import { activityLines, SPINNER_MS, statusLine } from './status';
import { faint, wrapped } from './style';
import { Transcript } from './transcript';

const DOUBLE_PRESS_MS = 1000;

/** A panel made of text: keys become commands, and events become lines. */
export class Repl implements KeyListener, Desk {
  readonly view: View;
  leave: (code: number) => void = () => {};
  private readonly screen = new Screen(process.stdout);
  private readonly draft = new Draft();
  private readonly transcript: Transcript;
  private readonly dialogs: Dialogs;
  private readonly completions = new Completions(this.draft, (query) => void this.send({ type: 'suggest', query }));
  private chips: Chip[] = [];
  /** The key that will act if it is pressed again at once. */
  private primed?: { key: string; at: number };
  private drawing?: NodeJS.Immediate;
  private isRunning = false;

  private readonly commands: Record<(typeof TERMINAL_COMMANDS)[number]['name'], () => unknown> = {
    continue: () => this.send({ type: 'continue' }),
    diff: async () => {
      const { review, view } = await this.controller.conversation();
      // No editor tells of what has happened to the files meanwhile.
      await review.refresh();
      // The panel's events may be a frame behind.
      this.view.changes = new Map(view.changes);
      const stage = (['pending', 'applied'] as const).find((each) => changesOf(this, each).length > 0);
      if (stage) this.open(() => reviewDialog(this, stage));
      else this.say('There are no changes to review.');
    },
    exit: () => this.leave(0),
    jobs: () => pickJob(this),
  };

  /** Each gives false to leave its key to the input. */
  private readonly keys: Record<string, () => unknown> = {
    return: () => this.draft.breaksLine() || this.submit(),
    'ctrl+q': () => this.submit(true),
    'shift+tab': () => this.send({ type: 'cycleMode' }),
    escape: () => this.dialogs.close() || this.stop() || (this.isSecond('escape') && this.showScreen('rewind')),
    'ctrl+c': () => this.draft.take() || this.stop() || (this.isSecond('ctrl+c') && this.leave(0)),
    'ctrl+d': () => !this.draft.text && this.leave(0),
    up: () => {
      const queued = this.view.status.queue.at(-1);
      return !this.draft.text && queued !== undefined && this.send({ type: 'editQueued', id: queued.id });
    },
    'ctrl+b': () => {
      const job = this.view.status.jobs.find(({ kind }) => kind === 'foreground');
      return job !== undefined && this.send({ type: 'moveToBackground', id: job.id });
    },
    'ctrl+o': () => {
      const call = [...this.view.items.values()].findLast((item) => item.kind === 'tool');
      if (call) this.transcript.say(fullOutput(call, this.width));
    },
    'ctrl+z': () => {
      if (process.platform === 'win32') return;
      this.screen.clear();
      takeKeyboard(false);
      // It returns when the shell brings the process back.
      process.kill(process.pid, 'SIGTSTP');
      takeKeyboard(true);
    },
  };

  constructor(
    private readonly agent: Agent,
    private readonly controller: PanelController,
    snapshot: Snapshot,
  ) {
    this.view = new View(snapshot);
    this.transcript = new Transcript(this.screen, this.view);
    this.dialogs = new Dialogs(this, (text) => this.transcript.say(text), this.redraw);
  }

  get width(): number {
    return this.screen.width;
  }

  get typed(): string {
    return this.draft.text.trim();
  }

  readonly takeTyped = (): string => this.draft.take().trim();

  readonly send = (command: Command): Promise<void> => this.controller.receive(command).finally(this.redraw);

  /** Ends with the exit code. What is left in the input is kept for the next time. */
  async run(prompt: string): Promise<number> {
    const left = new Promise<number>((resolve) => (this.leave = resolve));
    const spinner = setInterval(() => (this.view.status.working || this.primed) && this.redraw(), SPINNER_MS);
    this.isRunning = true;
    process.stdout.on('resize', this.redraw);
    await this.send({ type: 'ready' });
    if (prompt.trim()) this.sendText(prompt);
    const code = await left;
    this.isRunning = false;
    clearInterval(spinner);
    this.screen.clear();
    if (!this.view.status.readOnly)
      await this.send({ type: 'saveDraft', text: this.view.status.title && this.draft.text });
    return code;
  }

  hear(events: PanelEvent[]): void {
    for (const event of events) {
      if (event.type === 'panel') this.chips = event.patch.chips ?? this.chips;
      else if (event.type === 'setDraft' || event.type === 'insertText') this.draft.restore(event.text);
      else if (event.type === 'suggestions') this.completions.offer(event.query, event.suggestions);
      else if (event.type === 'showScreen') void this.showScreen(event.screen);
      else this.fold(event as ConversationEvent);
    }
    this.redraw();
  }

  press(key: string): void {
    const { menu } = this.dialogs;
    const inputTakesDown = !this.draft.isAtBottom;
    if (this.primed?.key !== key) this.primed = undefined;
    const isTaken = this.completions.press(key) || menu.press(key, inputTakesDown);
    if (!isTaken && (this.keys[key]?.() ?? false) === false) this.draft.press(key);
    this.completions.update(this.view.status);
    this.redraw();
  }

  type(text: string): void {
    this.draft.insert(text);
    void this.send({ type: 'typing' });
    this.press('text');
  }

  open(next: () => Dialog | undefined): void {
    this.dialogs.open(next);
    this.redraw();
  }

  readonly say = (text: string): void => {
    this.transcript.say(wrapped(printable(text), this.width));
    this.redraw();
  };

  private fold(event: ConversationEvent): void {
    this.view.apply(event);
    this.transcript.hear(event);
    if (event.type === 'snapshot')
      this.draft.remember(event.snapshot.items.flatMap(({ kind, text }) => (kind === 'user' ? text : [])));
    if (event.type === 'status' && event.patch.announcement) this.say(event.patch.announcement.text);
    if (event.type === 'status' && event.patch.rewound) this.say(event.patch.rewound);
  }

  private submit(untilEnd = false): void {
    if (this.typed) void this.sendText(this.draft.take(), untilEnd);
  }

  private sendText(text: string, untilEnd = false): unknown {
    const { name, argument = '' } = parseSlash(text) ?? {};
    if (name === 'rename') return this.rename(text, titleFrom(argument));
    // The user's own command of that name comes first, except for the way out.
    const isTheirs = name !== 'exit' && this.view.status.commands.some((command) => command.name === name);
    const own = TERMINAL_COMMANDS.find((command) => command.name === name);
    return own && !isTheirs ? this.commands[own.name]() : this.send({ type: 'send', text, untilEnd });
  }

  /** The terminal has no heading in which the new name would show. */
  private async rename(text: string, title: string): Promise<void> {
    await this.send({ type: 'send', text });
    if (title && this.controller.shownStatus?.title === title) this.say(`Renamed to ${title}`);
  }

  private stop(): boolean {
    const { working, jobs } = this.view.status;
    const own = jobs.find(({ kind }) => kind === 'own');
    if (working || own) void this.send(working ? { type: 'stop' } : { type: 'stopJob', id: own!.id });
    return working || own !== undefined;
  }

  private isSecond(key: string): boolean {
    const isSecond = this.primed?.key === key;
    this.primed = isSecond ? undefined : { key, at: Date.now() };
    return isSecond;
  }

  private async showScreen(screen: ScreenName): Promise<void> {
    const conversation = await this.controller.conversation();
    await showScreen(screen, this, { agent: this.agent, conversation, say: this.say }).catch((error: unknown) =>
      this.say(messageOf(error)),
    );
  }

  private readonly redraw = (): void => {
    this.drawing ??= setImmediate(() => {
      this.drawing = undefined;
      if (this.isRunning) this.draw();
    });
  };

  private draw(): void {
    const { width, height } = this.screen;
    const { view, transcript, dialogs } = this;
    if (this.primed && Date.now() - this.primed.at > DOUBLE_PRESS_MS) this.primed = undefined;
    const open = transcript.advance();
    dialogs.update();
    const rule = faint('─'.repeat(width - 1));
    const completions = this.completions.draw(width);
    const status = this.primed?.key === 'ctrl+c' ? faint('  Ctrl+C again to leave') : statusLine(view, width);
    this.screen.draw({
      above: [
        ...(view.status.prompts.length > 0 ? [] : open),
        ...activityLines(view, this.chips, transcript.isThinking, width),
        ...(dialogs.menu.dialog ? dialogs.menu.draw(width) : ['']),
        rule,
      ],
      ...this.draft.draw(width, Math.max(Math.floor(height / 3), 1)),
      below: [rule, ...(completions.length > 0 ? completions : [status])],
    });
  }
}
