import type { AgentCatalog } from '../../context/agents/agents';
import type { Extensions } from '../../context/extensions';
import { instructionSource } from '../../context/instructions/instructions';
import { memoryItems } from '../../context/memory';
import type { ReportRow } from '../../protocol/input';
import type { ContextItem } from '../../store/entries';
import type { McpServers } from '../../tools/mcp/servers';
import { guardOf, type GatheringOptions } from '../gathering';

/** What a report can look at. */
export interface ReportFacts extends GatheringOptions {
  agents: () => Promise<AgentCatalog>;
  hasTool: (name: string) => boolean;
  extensions: Extensions;
  mcp: McpServers;
  ripgrep: () => Promise<string>;
  commandEnv: () => Promise<NodeJS.ProcessEnv>;
}

export function opening(path: string, line?: number): ReportRow['action'] {
  return { label: line ? `Open line ${line}` : 'Open', command: { type: 'openFile', path, line } };
}

/** The instructions and memory that a message would be sent with now, and what went wrong in reading them. */
export async function standingFiles(facts: ReportFacts): Promise<{ items: ContextItem[]; warnings: string[] }> {
  const warnings: string[] = [];
  const places = {
    ...facts,
    guard: () => guardOf(facts.permissions),
    warn: (text: string) => void warnings.push(text),
  };
  const { touched } = facts.journal.state.activity;
  const request = { afterUser: true, attachments: [], sent: new Map(), seen: new Map(), touched, actedAt: 0 };
  const items = [...(await instructionSource(places)(request)), ...(await memoryItems(places, request))];
  return { items: items.filter(({ file }) => file), warnings };
}
