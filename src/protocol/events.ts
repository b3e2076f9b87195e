import type { Attachment, Chip } from './attachments';
import type { FileChange } from './changes';
import type { InputEvent } from './input';
import type { HistoryState } from './history';
import type { InspectionEvent } from './inspection';
import type { Item } from './items';
import type { JobInfo } from './jobs';
import type { McpStatus } from './mcp';
import type { Effort, ModelInfo } from './models';
import type { Mode } from './modes';
import type { PermissionStatus } from './permissions';
import type { Prompt } from './prompts';
import type { RewindPreview } from './rewind';
import type { CommandInfo, Screen } from './slash';
import type { Task } from './tasks';

/** Absent values are `null`, because `undefined` would not survive a patch sent as JSON. */
export interface ConversationStatus extends PermissionStatus {
  id: string;
  title: string;
  working: boolean;
  /** The last turn was cut short, and `continue` would pick it up. */
  unfinished: boolean;
  /** Another window or terminal is writing this conversation. */
  readOnly: boolean;
  mode: Mode;
  model: string;
  /** The provider's own models, where it does not have Claude's. */
  models?: ModelInfo[] | null;
  effort: Effort | null;
  prompts: Prompt[];
  queue: { id: string; text: string; untilEnd: boolean }[];
  compacting: boolean;
  /** A write waits while the editor's problems are noted, which a service that is starting can draw out. */
  takingStock?: boolean;
  /** The ids of their rows. */
  runningAgents: string[];
  jobs: JobInfo[];
  /** Commands beyond the fixed table, which stand for words to the model. */
  commands: CommandInfo[];
  tasks: Task[];
  mcp: McpStatus;
  /** The agent's latest notification, for a host to show once. */
  announcement: { id: string; text: string } | null;
  retry: { at: number; reason: string } | null;
  rewindPreview: RewindPreview | null;
  /** What the last rewind did, for as long as it can be undone. */
  rewound: string | null;
  contextTokens: number;
  costUsd: number;
}

export interface Snapshot {
  status: ConversationStatus;
  items: Item[];
  changes: FileChange[];
  /** These are the last rows only, and `earlier` events bring the others. */
  partial?: boolean;
}

/** One snapshot, then deltas, in order. */
export type ConversationEvent =
  | { type: 'snapshot'; snapshot: Snapshot }
  | { type: 'earlier'; items: Item[]; partial: boolean }
  | { type: 'status'; patch: Partial<ConversationStatus> }
  /** `logged` marks the final form of a row, which may have been streamed before. */
  | { type: 'item'; item: Item; logged?: boolean }
  | { type: 'append'; id: string; text: string }
  | { type: 'removeItem'; id: string }
  /** A message that was not sent goes back to the input. */
  | { type: 'returned'; message: { text: string; attachments: Attachment[]; chips: Chip[] } }
  | { type: 'change'; change: FileChange }
  | { type: 'removeChange'; key: string };

/** What belongs to the panel and its host, not to a conversation. */
export interface PanelState extends HistoryState {
  connected: boolean;
  /** Restricted Mode: the agent only reads. */
  restricted: boolean;
  /** A line above the transcript, such as that the model is not a real one. */
  banner: string | null;
  /** In pixels. With none, or 0, the size is the editor's. */
  fontSize?: number;
  /** Enter then breaks the line. */
  sendWithCtrlEnter?: boolean;
  /** The project's folder, which notices leave off the paths that they name. */
  folder?: string;
  chips: Chip[];
}

export type PanelEvent =
  | ConversationEvent
  | InputEvent
  | InspectionEvent
  | { type: 'panel'; patch: Partial<PanelState> }
  | { type: 'setDraft'; text: string }
  | { type: 'insertText'; text: string }
  | { type: 'focusInput' }
  | { type: 'showScreen'; screen: Screen };
