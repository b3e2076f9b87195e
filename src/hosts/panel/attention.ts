import type { OpenConversations } from './conversations';

export interface News {
  id: string;
  /** The conversation's title or, with `says`, the agent's words. */
  title: string;
  what: 'needs you' | 'is done' | 'stopped' | 'says';
}

export interface AttentionOptions {
  isInSight: (id: string) => boolean;
  announce: (news: News) => void;
  /** Hears how many conversations have news that the user has not looked at. */
  count: (unseen: number) => void;
}

/** Tells, once each time, of a conversation that comes to need the user or finishes while out of sight. */
export class Attention {
  private readonly states = new Map<string, 'working' | 'waiting'>();
  private readonly announced = new Set<string>();
  private readonly unseen = new Set<string>();
  private readonly subscriptions: (() => void)[];

  constructor(
    private readonly conversations: OpenConversations,
    private readonly options: AttentionOptions,
  ) {
    this.subscriptions = [
      conversations.onActivity(() => this.look()),
      conversations.onDeleting((id) => void this.unseen.delete(id)),
    ];
  }

  /** Also for when something else has come into sight. */
  look(): void {
    const { isInSight, announce, count } = this.options;
    for (const { view } of this.conversations.all()) {
      const { id, title, working, prompts, unfinished, announcement } = view.status;
      if (announcement && !this.announced.has(announcement.id)) {
        this.announced.add(announcement.id);
        // A notification would cover the input, to repeat a line of the transcript.
        if (!isInSight(id)) announce({ id, title: announcement.text, what: 'says' });
      }
      const state = prompts.length > 0 ? 'waiting' : working ? 'working' : undefined;
      if (state === this.states.get(id)) continue;
      if (state) this.states.set(id, state);
      else this.states.delete(id);
      this.unseen.delete(id);
      if (state === 'working' || isInSight(id)) continue;
      this.unseen.add(id);
      announce({ id, title, what: state ? 'needs you' : unfinished ? 'stopped' : 'is done' });
    }
    // One that waits counts whenever it is out of sight, even if the user saw it ask.
    for (const [id, state] of this.states) if (state === 'waiting') this.unseen.add(id);
    for (const id of this.unseen) if (isInSight(id)) this.unseen.delete(id);
    count(this.unseen.size);
  }

  dispose(): void {
    for (const unsubscribe of this.subscriptions) unsubscribe();
  }
}
