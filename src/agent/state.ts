import type Anthropic from '@anthropic-ai/sdk';
import type { Attachment } from '../protocol/attachments';
import type { Stage } from '../protocol/changes';
import type { Effort } from '../protocol/models';
import type { Mode } from '../protocol/modes';
import type { KnownAgent } from '../store/agents';
import type { WayBack } from '../store/checkpoints';
import type { Entry, EntryOf, Fact, UserMessage } from '../store/entries';
import { ALL_UNREAD, unreadInBoth, type Unread } from '../store/unread';
import { applySplice, spliceBetween } from '../store/splice';
import type { Change } from '../workspace/change-set';
import { Activity } from './activity';
import { History } from './history';
import { HookState } from './hooks/state';
import { PermissionState } from './permissions/state';
import { TurnTouches } from './rewind/turn-touches';
import { SkillState } from './skills/state';
import { TaskState } from './tasks';

export interface Preferences {
  mode: Mode;
  model: string;
  effort?: Effort;
}

/** Everything that the core knows of a conversation, folded from the entries of its current branch. */
export class ConversationState {
  readonly history = new History();
  readonly activity = new Activity();
  readonly permissions = new PermissionState();
  readonly hooks = new HookState();
  readonly skills = new SkillState();
  readonly changes: Record<Stage, Map<string, Change>> = { pending: new Map(), applied: new Map() };
  /** By path, the hash of the text that the model last saw. */
  readonly seen = new Map<string, string>();
  /** By path, the parts of that text that the model was not shown. */
  readonly unread = new Map<string, Unread>();
  /** By key, the basis or text of the context item last sent. */
  readonly sent = new Map<string, string>();
  /** Messages that go as soon as the running tool ends. */
  readonly queue = new Map<string, UserMessage>();
  /** Messages that wait for the turn's end. */
  readonly later = new Map<string, UserMessage>();
  /** All that the user has said, which compaction does not shorten. */
  readonly userWords: string[] = [];
  readonly foundTools = new Map<string, Anthropic.Tool>();
  readonly turnTouches = new TurnTouches();
  /** From a rewind until the conversation goes on. */
  wayBack?: WayBack;
  prefix?: EntryOf<'prefix'>;
  unheardNotes: EntryOf<'note'>[] = [];
  unsentAttachments: Attachment[] = [];
  /** Messages whose mentions and commands have yet to be spelled out for the model. */
  unexpandedWords: string[] = [];
  readonly tasks = new TaskState();
  /** Subagents, by name. */
  readonly agents = new Map<string, KnownAgent>();
  /** The name of the worktree that the conversation has entered. */
  worktree?: string;
  provider = 'anthropic';
  /** The model of the latest reply. */
  answeredBy?: string;
  turnOpen = false;
  ended = false;
  contextTokens = 0;
  /** The size of the context at the first reply since the start, or since compaction. */
  leanestTokens?: number;
  costUsd = 0;
  costAtLastCap = 0;
  private latestAttachments: Attachment[] = [];
  private latestWords: string[] = [];

  constructor(public preferences: Preferences) {}

  /** Whether a note waits that is worth a request of its own. */
  get hasNews(): boolean {
    return this.unheardNotes.some((note) => note.wakes);
  }

  /** What a request declares. */
  get tools(): Anthropic.ToolUnion[] {
    return [...(this.prefix?.tools ?? []), ...this.foundTools.values()];
  }

  apply(entry: Entry): void {
    this.history.apply(entry);
    this.tasks.apply(entry);
    this.activity.apply(entry);
    this.permissions.apply(entry);
    this.hooks.apply(entry);
    this.skills.apply(entry);
    this.turnTouches.apply(entry);
    if (entry.type === 'user' || entry.type === 'assistant') this.wayBack = undefined;
    switch (entry.type) {
      case 'prefix':
        this.prefix = entry;
        break;
      case 'toolsFound':
        for (const tool of entry.tools) this.foundTools.set(tool.name, tool);
        break;
      case 'user':
        this.turnOpen = true;
        this.unsentAttachments.push(...entry.message.attachments);
        this.latestAttachments = entry.message.attachments;
        this.latestWords = entry.message.literal ? [] : [entry.message.text];
        this.unexpandedWords.push(...this.latestWords);
        this.userWords.push(entry.message.text);
        if (entry.queuedId) this.unqueue(entry.queuedId);
        break;
      case 'queued':
        (entry.untilEnd ? this.later : this.queue).set(entry.id, entry.message);
        break;
      case 'unqueued':
        this.unqueue(entry.queuedId);
        break;
      case 'context':
        for (const { key, basis, text } of entry.items) if (key) this.sent.set(key, basis ?? text);
        this.unheardNotes = [];
        this.unsentAttachments = [];
        this.unexpandedWords = [];
        break;
      case 'note':
        if (entry.replaces) this.unheardNotes = this.unheardNotes.filter(({ id }) => id !== entry.replaces);
        if (entry.text) this.unheardNotes.push(entry);
        break;
      case 'repair':
        this.provider = entry.provider ?? this.provider;
        break;
      case 'assistant': {
        this.answeredBy = entry.model;
        const { input, output, cacheRead, cacheWrite, costUsd } = entry.usage;
        this.contextTokens = input + cacheRead + cacheWrite + output || this.contextTokens;
        this.leanestTokens ||= this.contextTokens;
        this.costUsd += costUsd;
        break;
      }
      case 'spent':
        this.costUsd += entry.usage.costUsd;
        break;
      case 'ended':
        this.ended = true;
        break;
      case 'woke':
        this.turnOpen = true;
        break;
      case 'agent':
        this.agents.set(entry.item.name, entry);
        break;
      case 'worktree':
        this.worktree = entry.name;
        break;
      case 'capReached':
        this.costAtLastCap = this.costUsd;
        break;
      case 'compaction':
        for (const path of this.seen.keys()) this.unread.set(path, ALL_UNREAD);
        this.sent.clear();
        this.unsentAttachments = this.turnOpen ? [...this.latestAttachments] : [];
        this.unexpandedWords = this.turnOpen ? [...this.latestWords] : [];
        this.contextTokens = 0;
        this.leanestTokens = undefined;
        break;
      case 'seen':
        this.unread.set(entry.path, this.unreadAfter(entry));
        this.seen.set(entry.path, entry.hash);
        break;
      case 'change': {
        const earlier = this.changes[entry.stage].get(entry.facts.path);
        const base = entry.base && applySplice(earlier?.base ?? '', entry.base);
        const proposed = entry.proposed && applySplice(earlier?.proposed ?? base ?? '', entry.proposed);
        this.changes[entry.stage].set(entry.facts.path, { ...entry.facts, base, proposed });
        break;
      }
      case 'changeGone':
        this.changes[entry.stage].delete(entry.path);
        break;
      case 'mode':
        this.preferences = { ...this.preferences, mode: entry.mode };
        break;
      case 'model':
        this.preferences = { ...this.preferences, model: entry.model, effort: entry.effort };
        break;
      case 'rewound':
        ({ costUsd: this.costUsd, costAtLastCap: this.costAtLastCap, preferences: this.preferences } = entry);
        this.wayBack = entry.wayBack ?? this.wayBack;
        break;
      case 'turnEnded':
        this.turnOpen = false;
        break;
    }
  }

  private unqueue(id: string): void {
    this.queue.delete(id);
    this.later.delete(id);
  }

  /** The fact that `apply` turns back into this change. */
  changeFact(stage: Stage, path: string, change: Change | undefined): Fact {
    if (!change) return { type: 'changeGone', stage, path };
    const { base, proposed, ...facts } = change;
    // Each text is logged against its own last state, so that an edit costs its size and not the file's.
    const earlier = this.changes[stage].get(path);
    return {
      type: 'change',
      stage,
      facts,
      base: base === null ? null : spliceBetween(earlier?.base ?? '', base),
      proposed: proposed === null ? null : spliceBetween(earlier?.proposed ?? base ?? '', proposed),
    };
  }

  private unreadAfter({ path, hash, unread }: EntryOf<'seen'>): Unread {
    const earlier = this.unread.get(path) ?? [];
    // An edit renumbers the lines.
    if (!unread) return earlier.length > 0 ? ALL_UNREAD : [];
    return this.seen.get(path) === hash ? unreadInBoth(earlier, unread) : unread;
  }
}
