import type { ToolItem } from './items';

export type AgentCall = Pick<ToolItem, 'id' | 'name' | 'state' | 'subject' | 'brief' | 'path' | 'line'>;

/** A subagent's row. It stands in for the row of the call that started it. */
export interface AgentItem {
  kind: 'agent';
  id: string;
  /** Unique in the conversation. */
  name: string;
  description: string;
  model: string;
  state: 'running' | 'done' | 'failed' | 'stopped';
  background: boolean;
  /** The latest of its `callCount` calls. */
  calls: AgentCall[];
  callCount: number;
  costUsd: number;
  /** Its report, once it has ended. */
  text: string;
}

export function callIdOf({ id }: AgentItem): string {
  return id.slice(agentItemId('').length);
}

export function agentItemId(callId: string): string {
  return `agent-${callId}`;
}
