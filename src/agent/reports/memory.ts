import path from 'node:path';
import type { ReportRow } from '../../protocol/input';
import { opening, standingFiles, type ReportFacts } from './facts';

const INIT = { label: 'Write one', command: { type: 'sendSuggestion', text: '/init' } } as const;

/** The instruction and memory files in force. */
export async function memoryReport(facts: ReportFacts): Promise<ReportRow[]> {
  const { paths, claudeHome } = facts;
  const { items, warnings } = await standingFiles(facts);
  const rows = items.map(({ label, why = '', file }): ReportRow => ({
    level: 'file',
    title: label,
    detail: why,
    action: opening(file!),
  }));
  if (paths.roots.length > 0 && !items.some(({ file }) => paths.inWorkspace(file!))) {
    const detail = `Instructions for all your projects go in ${path.join(claudeHome, 'CLAUDE.md')}.`;
    rows.push({ level: 'file', title: 'This project has no CLAUDE.md', detail, action: INIT });
  }
  return [...rows, ...warnings.map((detail): ReportRow => ({ level: 'warning', title: 'Left out', detail }))];
}
