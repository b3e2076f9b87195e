import { itemsOf } from '../../agent/transcript';
import type { Agent } from '../../compose';
import type { Item } from '../../protocol/items';

/** A conversation as Markdown: what was said, and each tool call with its output. Thinking is left out. */
export async function markdownOf({ library, store }: Agent, id: string): Promise<string> {
  const { title, folder } = library.saved(id);
  const { entries } = await store.log(id).load();
  const items = new Map(entries.flatMap(itemsOf).map((item) => [item.id, item]));
  const parts = [`# ${title}`, `Conversation ${code(id)} in ${code(folder)}`];
  let speaker: string | undefined;
  for (const item of items.values()) {
    if (item.kind === 'thinking') continue;
    const next = item.kind === 'user' ? 'You' : 'Redline';
    if (next !== speaker) parts.push(`## ${(speaker = next)}`);
    parts.push(textOf(item));
  }
  return `${parts.join('\n\n')}\n`;
}

function textOf(item: Item): string {
  switch (item.kind) {
    case 'user':
      return [item.text, ...item.chips.map(({ label }) => `Attached: ${code(label)}`)].join('\n\n');
    case 'tool': {
      const outcome = item.brief ?? (item.state === 'done' ? '' : item.state);
      const line = [`**${item.name}**`, item.subject && code(item.subject), outcome].filter(Boolean).join(' ');
      const fence = fenceFor(item.text, 3);
      return item.text ? `${line}\n\n${fence}\n${item.text.trimEnd()}\n${fence}` : line;
    }
    case 'notice':
      return item.text.replace(/^/gm, '> ');
    case 'summary':
      return `### Summary of the conversation so far\n\n${item.text}`;
    default:
      return item.text;
  }
}

function code(text: string): string {
  const fence = fenceFor(text, 1);
  return [fence, text.replace(/\s+/g, ' '), fence].join(fence.length > 1 ? ' ' : '');
}

/** Longer than any run of backticks in the text. */
function fenceFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}
