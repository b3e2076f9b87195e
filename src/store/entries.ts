import type Anthropic from '@anthropic-ai/sdk';
import type { Attachment, Chip } from '../protocol/attachments';
import type { Stage } from '../protocol/changes';
import type { Item, ToolItem } from '../protocol/items';
import type { Effort } from '../protocol/models';
import type { Mode } from '../protocol/modes';
import type { AgentFact } from './agents';
import type { MovedFact } from './moving';
import type { PermissionFact } from './permission-facts';
import type { RewoundFact, TouchedFact } from './checkpoints';
import type { Task } from '../protocol/tasks';
import type { ExtensionFact } from './extension-facts';
import type { Unread } from './unread';

export const LOG_VERSION = 1;

/** The first line of a log. */
export interface Header {
  type: 'header';
  version: number;
  folder: string;
  title: string;
  /** Tells the folder again after it has moved. */
  mark?: string;
}

export type ResultContent = NonNullable<Anthropic.ToolResultBlockParam['content']>;

/** One piece of L2, L3 or L4. It is sent again only when its text differs from the last one with its key. */
export interface ContextItem {
  key?: string;
  /** What is compared in place of the text, for an item that is worded by what was sent before. */
  basis?: string;
  layer: 2 | 3 | 4;
  label: string;
  /** For the inspector: the file that it came from, and why it is sent. */
  file?: string;
  why?: string;
  text: string;
  /** What follows the text, for a mentioned image or PDF. */
  media?: (Anthropic.ImageBlockParam | Anthropic.DocumentBlockParam)[];
}

export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  costUsd: number;
}

export interface UserMessage {
  text: string;
  attachments: Attachment[];
  chips: Chip[];
  /** The text quotes the model, so an `@` in it attaches nothing. */
  literal?: boolean;
}

/** The part of a text that differs from an earlier one, so that a small edit to a large file is a small record. */
export interface Splice {
  keepStart: number;
  keepEnd: number;
  text: string;
}

/** How a text is saved. */
export interface FileFormat {
  encoding: string;
  bom: boolean;
  /** Not text: each character stands for one byte. */
  binary?: boolean;
  mode?: number;
}

/** Everything about a change but its two texts. */
export interface ChangeFacts {
  path: string;
  movedFrom?: string;
  format: FileFormat;
  itemId?: string;
  ownClickReason?: string;
  onTrial?: boolean;
  branch?: string;
}

export type Fact =
  /** L1 and L3, fixed for the life of the conversation. */
  | { type: 'prefix'; system: string; tools: Anthropic.ToolUnion[] }
  /** Deferred tools, as they are declared from now on. */
  | { type: 'toolsFound'; tools: Anthropic.Tool[] }
  | { type: 'user'; message: UserMessage; queuedId?: string }
  /** It goes when the running tool ends or, with `untilEnd`, when the turn does. `whileIdle`, it only awaits admission. */
  | { type: 'queued'; message: UserMessage; untilEnd?: boolean; whileIdle?: true }
  | { type: 'unqueued'; queuedId: string }
  /** Goes before the user's newest words, and carries every note since the last one. */
  | { type: 'context'; items: ContextItem[] }
  /** Something that the model is to hear in its next request. One that `replaces` an unheard note may be empty. */
  | { type: 'note'; text: string; refusal?: boolean; replaces?: string; paths?: string[]; wakes?: boolean }
  /** A note that `wakes` has started a turn. */
  | { type: 'woke' }
  | { type: 'assistant'; stepId: string; content: Anthropic.ContentBlockParam[]; model: string; usage: Usage }
  | { type: 'result'; callId: string; content: ResultContent; item: ToolItem }
  /** The model knows this text of this file. Without `unread`, it knows as much of it as of the text before. */
  | { type: 'seen'; path: string; hash: string; unread?: Unread }
  | { type: 'change'; stage: Stage; facts: ChangeFacts; base: Splice | null; proposed: Splice | null }
  | { type: 'changeGone'; stage: Stage; path: string }
  /** For the transcript only. */
  | { type: 'shown'; item: Item }
  /** Takes back the notice that offers to fix new errors. */
  | { type: 'offerWithdrawn' }
  | { type: 'mode'; mode: Mode }
  | { type: 'model'; model: string; effort?: Effort }
  /** A request beside the conversation, such as a summary. */
  | { type: 'spent'; purpose: string; usage: Usage }
  /** The turn paused at the spending cap, which counts afresh from here. */
  | { type: 'capReached' }
  | { type: 'tasks'; tasks: Task[] }
  /** The agent closed the conversation. */
  | { type: 'ended' }
  /** The first of the two breaks in the history: `text` replaces all of it. */
  | { type: 'compaction'; summary: string; text: string }
  /** The second: all thinking so far is dropped, and so are the images and PDFs of these messages. */
  | { type: 'repair'; mediaIn: number[] | 'all'; provider?: string }
  | MovedFact
  | TouchedFact
  | RewoundFact
  | PermissionFact
  | ExtensionFact
  | AgentFact
  | { type: 'turnEnded' };

export type Entry = Fact & { id: string; parentId: string | null; at: number };
export type EntryOf<Type extends Fact['type']> = Extract<Entry, { type: Type }>;
