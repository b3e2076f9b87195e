import type { AgentItem } from './agents';
import type { Chip } from './attachments';
import type { Source, ToolCard } from './cards';
import type { FileDiff } from './changes';

/** One row of the transcript. */
export type Item = AgentItem | UserItem | ProseItem | ToolItem | NoticeItem;

export interface UserItem {
  kind: 'user';
  id: string;
  text: string;
  chips: Chip[];
  /** Those pasted or dropped, as `data:` addresses. */
  images?: string[];
}

interface ProseItem {
  /** A `summary` is what compaction put in place of everything above it. */
  kind: 'reply' | 'thinking' | 'summary';
  id: string;
  text: string;
}

export interface ToolItem {
  kind: 'tool';
  id: string;
  name: string;
  state: 'waiting' | 'running' | 'done' | 'failed' | 'refused';
  /** What the call is about, in one line: a path, a pattern, a command. */
  subject: string;
  /** How it went, in a few words: "3 files", "exit 1". */
  brief?: string;
  /** The output that shows when the line is opened. */
  text: string;
  path?: string;
  line?: number;
  diffs?: FileDiff[];
  /** Its edits went to the review, so they may never have been written. */
  staged?: boolean;
  card?: ToolCard;
  sources?: Source[];
  /** The images that the model was given, as `data:` addresses. */
  images?: string[];
}

export interface NoticeItem {
  kind: 'notice';
  id: string;
  level: 'info' | 'warning' | 'error';
  /** A message that one click sends. */
  suggestion?: string;
  /** The place in a file that it is about. */
  place?: { path: string; line?: number };
  /** A command to offer in a terminal. */
  terminal?: { command: string; directory: string };
  /** Ways out to offer beside it. */
  offers?: ('plan' | 'rewind')[];
  text: string;
}
