import type { Effort } from '../protocol/models';

/** A call, as its PostToolUse hooks hear of it. */
export interface FinishedCall {
  tool_name: string;
  tool_input: unknown;
  tool_use_id: string;
  tool_response: unknown;
  duration_ms: number;
  agent_id?: string;
  agent_type?: string;
}

/** What using a skill changes until the user's next message. */
export interface SkillUse {
  file: string;
  /** Its files can be read without asking, from here on. */
  folder?: string;
  allowedTools: string[];
  disallowedTools: string[];
  model?: string;
  effort?: Effort;
}

export type ExtensionFact =
  /** A staged edit whose hooks wait for the review. Without a call, the file's are settled. */
  | { type: 'editHooksOwed'; path: string; call?: FinishedCall }
  | { type: 'stopHooksOwed'; owed: boolean }
  /** One that the user typed takes effect when that message leaves the queue. */
  | { type: 'skillUsed'; use: SkillUse; typed?: { queuedId: string; name: string; text: string } };
