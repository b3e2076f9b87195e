import type { ReportRow } from '../../protocol/input';
import type { McpState } from '../../protocol/mcp';
import { opening, type ReportFacts } from './facts';

const LEVELS: Partial<Record<McpState, ReportRow['level']>> = { connected: 'pass', disabled: 'pass', failed: 'error' };
const MANAGE = { label: 'Manage', command: { type: 'openScreen', screen: 'mcp' } } as const;

export async function mcpRows({ mcp, paths }: ReportFacts): Promise<ReportRow[]> {
  await mcp.refresh();
  const files = mcp.status.problems
    .filter(({ ofSettings }) => !ofSettings)
    .map(({ text, file, line }): ReportRow => ({
      level: 'error',
      title: 'MCP',
      detail: text,
      action: file ? opening(file, line) : undefined,
    }));
  const servers = mcp.all.map((server): ReportRow => {
    const { name, file, state, warnings } = server.status;
    const level = warnings.length > 0 && state !== 'failed' ? 'warning' : (LEVELS[state] ?? 'warning');
    const title = file ? `${name} in ${paths.label(file)}` : name;
    return {
      level,
      title,
      detail: [server.describe(), ...warnings].join(' '),
      action: level === 'pass' ? undefined : MANAGE,
    };
  });
  return [...files, ...servers];
}
