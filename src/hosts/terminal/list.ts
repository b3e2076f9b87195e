import type { HistoryEntry } from '../../protocol/history';

/** One line a conversation, starting with the id that `--resume` takes. */
export function listing(entries: HistoryEntry[]): string {
  const lineOf = ({ id, updatedAt, title, fromClaudeCode, problem, file }: HistoryEntry): string => {
    const day = new Date(updatedAt).toLocaleDateString('sv');
    return `${id}  ${day}  ${title}${fromClaudeCode ? ' (Claude Code)' : ''}${problem ? ` (${problem} ${file})` : ''}\n`;
  };
  return entries
    .filter(({ away }) => !away)
    .map(lineOf)
    .join('');
}
