import type { HistoryEntry } from '../../protocol/history';
import type { Options } from './options';
import { printable } from './printable';
import { createAgent } from './start';

export async function listConversations(options: Options): Promise<number> {
  process.stdout.write(printable(listing(await createAgent(options, false).library.list())));
  return 0;
}

/** One line a conversation, starting with the id that `--resume` takes. */
function listing(entries: HistoryEntry[]): string {
  const lineOf = ({ id, updatedAt, title, fromClaudeCode, problem, file }: HistoryEntry): string => {
    const day = new Date(updatedAt).toLocaleDateString('sv');
    return `${id}  ${day}  ${title}${fromClaudeCode ? ' (Claude Code)' : ''}${problem ? ` (${problem} ${file})` : ''}\n`;
  };
  return entries
    .filter(({ away }) => !away)
    .map(lineOf)
    .join('');
}
