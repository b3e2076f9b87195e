import type { AgentItem } from '../protocol/agents';
import type { Effort } from '../protocol/models';

/** What is needed to take a subagent up again. */
export interface AgentRecord {
  /** Names its log. */
  id: string;
  type: string;
  effort?: Effort;
  /** The name of the worktree that it works in. */
  worktree?: string;
  /** The worktree is its own, so its changes come back when it ends. */
  isolated: boolean;
}

export type AgentFact =
  /** A subagent has started, or ended. */
  | { type: 'agent'; record: AgentRecord; item: AgentItem }
  /** The conversation entered a worktree or, without a name, left it. */
  | { type: 'worktree'; name?: string };

export type KnownAgent = Omit<Extract<AgentFact, { type: 'agent' }>, 'type'>;
