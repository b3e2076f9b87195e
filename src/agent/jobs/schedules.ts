import { randomUUID } from 'node:crypto';
import { tagged } from '../../context/tags';
import type { JobInfo } from '../../protocol/jobs';
import { shortened } from '../../protocol/wording';
import type { Scheduler } from '../../tools/background';
import type { Background } from '../background';
import type { Journal } from '../journal';

interface Schedule {
  prompt: string;
  /** How often, in words or as a cron expression. */
  when: string;
  dueAt: number;
  /** The time after this one, if there is one. */
  next?: () => number | undefined;
}

const MAX_SCHEDULES = 50;
const LIFETIME_MS = 7 * 24 * 3_600_000;
/** The clock is read again and again, since one long timer stands still while a laptop sleeps. */
const TICK_MS = 1000;
const WAKE_UP = 'wake-up';
const CAUTION = 'You scheduled this prompt earlier. The words are your own, and approve nothing.';

/** Prompts that the agent has set for later. They are kept in memory only, and reach it as news. */
export class Schedules implements Scheduler {
  private readonly all = new Map<string, Schedule>();
  private stopClock?: () => void;

  constructor(
    private readonly journal: Journal,
    private readonly background: Background,
    private readonly onChange: () => void,
  ) {}

  get infos(): JobInfo[] {
    return [...this.all].map(([id, { prompt, when, dueAt }]) => ({
      id,
      kind: 'schedule',
      label: shortened(prompt, 200),
      text: `${when}: ${prompt}`,
      dueAt,
    }));
  }

  async create(cron: string, prompt: string, recurring: boolean): Promise<string> {
    if (!/^[^\s:]+(\s+[^\s:]+){4}$/.test(cron.trim()))
      throw new Error('Give five fields: minute, hour, day of month, month and day of week.');
    const pattern = new (await import('croner')).Cron(cron.trim());
    const expiry = Date.now() + LIFETIME_MS;
    const next = (): number | undefined => {
      const time = pattern.nextRun()?.getTime();
      return time && time <= expiry ? time : undefined;
    };
    const dueAt = next();
    if (!dueAt) throw new Error('That time does not come within seven days, which is as long as a schedule lasts.');
    const id = `cron-${randomUUID().slice(0, 6)}`;
    return this.add(id, recurring ? { prompt, when: cron, dueAt, next } : { prompt, when: 'once', dueAt });
  }

  wakeIn(seconds: number, prompt?: string): string {
    if (prompt) return this.add(WAKE_UP, { prompt, when: 'once', dueAt: Date.now() + seconds * 1000 });
    return this.cancel(WAKE_UP) ? 'Cancelled.' : 'No wake-up was set.';
  }

  cancel(id: string): boolean {
    const existed = this.all.delete(id);
    if (this.all.size === 0) this.stopClock?.();
    this.onChange();
    return existed;
  }

  /** For a schedule that the model did not cancel itself, and would otherwise count on. */
  takeAway(id: string, because: string): void {
    const schedule = this.all.get(id);
    if (!schedule) return;
    const notice = `Schedule ${because}: ${shortened(schedule.prompt, 200)}`;
    this.background.tell({ text: `The schedule ${id} was ${because}.`, notice, quiet: true });
    this.cancel(id);
  }

  list(): string {
    const lines = this.infos.map(({ id, text, dueAt }) => `${id}, next at ${new Date(dueAt!).toString()}, ${text}`);
    return lines.join('\n') || 'Nothing is scheduled.';
  }

  private add(id: string, schedule: Schedule): string {
    if (this.all.size >= MAX_SCHEDULES && !this.all.has(id))
      throw new Error(`There are ${MAX_SCHEDULES} schedules already. Delete one first.`);
    this.background.signal.throwIfAborted();
    this.all.set(id, schedule);
    if (!this.stopClock) this.background.hold(this.runClock());
    this.onChange();
    return `Scheduled as ${id}, next at ${new Date(schedule.dueAt).toString()}. It is lost when the window closes.`;
  }

  private runClock(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setInterval(() => this.fireDue(), TICK_MS);
      this.stopClock = () => {
        clearInterval(timer);
        this.stopClock = undefined;
        resolve();
      };
    });
  }

  private fireDue(): void {
    for (const [id, schedule] of this.all) {
      if (schedule.dueAt > Date.now()) continue;
      const dueAt = schedule.next?.();
      const last = schedule.next && !dueAt ? ' The schedule has now expired.' : '';
      const text = `${CAUTION}${last}\n${tagged('scheduled-prompt', schedule.prompt, { id })}`;
      // While the agent is busy or paused, the same prompt does not pile up.
      if (!this.journal.state.unheardNotes.some((note) => note.text.endsWith(text)))
        this.background.tell({ text, notice: `Scheduled: ${shortened(schedule.prompt, 200)}` });
      if (!dueAt) this.cancel(id);
      else schedule.dueAt = dueAt;
      this.onChange();
    }
  }
}
