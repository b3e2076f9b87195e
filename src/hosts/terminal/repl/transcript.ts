import { agentItemId } from '../../../protocol/agents';
import { changeKey } from '../../../protocol/changes';
import type { ConversationEvent } from '../../../protocol/events';
import type { Item } from '../../../protocol/items';
import type { View } from '../../../protocol/view';
import { counted } from '../../../protocol/wording';
import { printable } from '../printable';
import { markdown, settledLength } from './markdown';
import { rowOf } from './rows';
import type { Screen } from './screen';
import { clipped, faint } from './style';

/** How much of a saved conversation is printed when it opens. */
const REPLAYED_ROWS = 100;

/** Prints each row once, when it is final, and a reply block by block. Until then a row is part of the frame. */
export class Transcript {
  private readonly open = new Set<string>();
  private readonly printed = new Set<string>();
  /** By reply, the part that has been printed. */
  private readonly begun = new Map<string, string>();
  /** The printed part of a reply that was withdrawn. After Stop or a retry, it comes again under another id. */
  private withdrawn = '';
  private shownId?: string;
  private afterCall = false;

  constructor(
    private readonly screen: Screen,
    private readonly view: View,
  ) {}

  /** The view has applied the event already. */
  hear(event: ConversationEvent): void {
    if (event.type === 'snapshot') this.replay();
    if (event.type === 'removeItem') {
      this.open.delete(event.id);
      this.withdrawn = this.begun.get(event.id) ?? this.withdrawn;
      this.begun.delete(event.id);
    }
    if (event.type !== 'item') return;
    const { item, logged } = event;
    if (isFinal(item, logged)) return this.finish(item);
    this.printed.delete(item.id);
    this.open.add(item.id);
  }

  /** Prints a paragraph of the host's own. */
  say(text: string, isCall = false): void {
    if (!text) return;
    this.screen.print(isCall && this.afterCall ? text : `\n${text}`);
    this.afterCall = isCall;
  }

  get isThinking(): boolean {
    return this.view.items.get([...this.open].at(-1) ?? '')?.kind === 'thinking';
  }

  /** Prints what has settled of the open rows, and gives the rest. */
  advance(): string[] {
    const { width, height } = this.screen;
    return [...this.open].flatMap((id) => {
      const item = this.view.items.get(id);
      if (!item || item.kind === 'thinking' || this.isStoodInFor(item)) return [];
      if (item.kind !== 'reply') return rowOf(item, width).split('\n');
      const begun = this.begun.get(id) ?? '';
      const rest = printable(item.text).slice(begun.length);
      const settled = rest.slice(0, settledLength(rest));
      this.say(markdown(settled, width));
      if (settled) this.begun.set(id, begun + settled);
      return ['', ...markdown(rest.slice(settled.length), width).split('\n').slice(-height)];
    });
  }

  private finish(item: Item): void {
    this.open.delete(item.id);
    if (this.printed.has(item.id) || this.isStoodInFor(item)) return;
    this.printed.add(item.id);
    if (item.kind === 'reply') {
      const text = printable(item.text);
      const begun = this.begun.get(item.id) ?? this.withdrawn;
      this.begun.delete(item.id);
      this.withdrawn = '';
      return this.say(markdown(text.startsWith(begun) ? text.slice(begun.length) : text, this.screen.width));
    }
    const paths = (item.kind === 'tool' && item.diffs) || [];
    const staged = paths.some(({ path }) => this.view.changes.has(changeKey({ stage: 'pending', path })));
    this.say(rowOf(item, this.screen.width, staged), item.kind === 'tool' || item.kind === 'agent');
  }

  private isStoodInFor({ id }: Item): boolean {
    return this.view.items.has(agentItemId(id));
  }

  /** What has scrolled away cannot be taken back, so another conversation, or a rewound one, is printed afresh. */
  private replay(): void {
    const { items, status } = this.view;
    const goesOn = status.id === this.shownId && [...this.printed].every((id) => items.has(id));
    this.open.clear();
    if (!goesOn) {
      if (this.shownId || status.title)
        this.say(faint(`── ${clipped(status.title || 'New conversation', this.screen.width - 6)} ──`));
      this.printed.clear();
      const earlier = [...items.keys()].slice(0, -REPLAYED_ROWS);
      for (const id of earlier) this.printed.add(id);
      if (earlier.length > 0) this.say(faint(`${counted(earlier.length, 'earlier row')} left out; /export saves all.`));
    }
    const hasSwitched = this.shownId && this.shownId !== status.id;
    this.shownId = status.id;
    for (const item of items.values()) if (isFinal(item, true)) this.finish(item);
    // The heading may have scrolled away, and a fork looks just like its original.
    if (hasSwitched && items.size > 0) this.say(faint(clipped(`Now in: ${status.title}`, this.screen.width)));
  }
}

function isFinal(item: Item, logged = false): boolean {
  if ('state' in item) return item.state !== 'waiting' && item.state !== 'running';
  return logged || item.kind === 'notice';
}
