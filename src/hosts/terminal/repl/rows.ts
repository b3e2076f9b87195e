import type { AgentCall } from '../../../protocol/agents';
import type { ToolCard } from '../../../protocol/cards';
import type { Item, ToolItem } from '../../../protocol/items';
import { counted } from '../../../protocol/wording';
import { printable } from '../printable';
import { diffText } from './diffs';
import { markdown } from './markdown';
import { bold, clipped, cyan, faint, green, hanging, red, wrapped, yellow } from './style';

const OUTPUT_LINES = 4;
const DIFF_LINES = 40;
const MESSAGE_LINES = 20;
const MARKS = {
  waiting: faint('○'),
  running: cyan('●'),
  done: green('✓'),
  failed: red('✗'),
  refused: yellow('⊘'),
  stopped: yellow('⊘'),
};
const LEVELS = { info: faint, warning: yellow, error: red };

/** One row of the transcript. The diff of a `staged` edit is left to the review. */
export function rowOf(item: Item, width: number, staged = false): string {
  switch (item.kind) {
    case 'user': {
      const text = bold(wrapped(firstLines(printable(item.text), MESSAGE_LINES), width - 2));
      return hanging(cyan('❯ '), [text, ...item.chips.map(({ label }) => faint(clipped(label, width - 2)))].join('\n'));
    }
    case 'reply':
      return markdown(item.text, width);
    case 'thinking':
      return '';
    case 'summary':
      return `${faint('The history was replaced with this summary:')}\n\n${markdown(item.text, width)}`;
    case 'notice':
      return LEVELS[item.level](wrapped(printable(item.text), width));
    case 'tool':
      return (
        callLine(item, width) +
        detailsOf(item, width, staged)
          .map((line) => `\n${hanging('  ', line)}`)
          .join('')
      );
    case 'agent': {
      const { name, description, state, calls, callCount } = item;
      const brief = counted(callCount, 'call');
      const shown = state === 'running' ? calls.slice(-1) : calls.filter((call) => call.state === 'refused');
      const head = callLine({ name: `Agent ${name}`, subject: description, state, brief }, width);
      return [head, ...shown.map((call) => `  ${callLine(call, width - 2)}`)].join('\n');
    }
  }
}

/** All that a call printed or changed. */
export function fullOutput(item: ToolItem, width: number): string {
  return [callLine(item, width), ...(item.diffs?.map(diffText) ?? [printable(item.text).trimEnd()])].join('\n');
}

function callLine(
  { name, subject, state, brief }: Pick<AgentCall, 'name' | 'subject' | 'brief'> & { state: keyof typeof MARKS },
  width: number,
): string {
  const tool = clipped(name, width / 2);
  const outcome = brief ? ` · ${clipped(brief, Math.max(width / 3, width - tool.length - subject.length - 7))}` : '';
  return `${MARKS[state]} ${bold(tool)} ${clipped(subject, width - tool.length - outcome.length - 4)}${faint(outcome)}`;
}

function detailsOf(
  { name, state, text, diffs, card, sources = [] }: ToolItem,
  width: number,
  staged: boolean,
): string[] {
  if (diffs?.length) return staged ? [] : diffs.map((diff) => firstLines(diffText(diff), DIFF_LINES));
  if (card) return [cardText(card, width - 2)];
  const isOwn = name === 'You ran' && state !== 'running';
  const showsOutput = state === 'running' || state === 'failed' || (state === 'done' && name === 'Bash');
  if (isOwn) return [printable(text).trimEnd()];
  if (!showsOutput) return sources.slice(0, OUTPUT_LINES).map(({ url }) => faint(printable(url)));
  const lines = text.split('\n').filter((line) => line.trim());
  const hidden = state === 'running' ? 0 : lines.length - OUTPUT_LINES;
  const more = hidden > 0 ? [`… ${counted(hidden, 'line')} more (Ctrl+O)`] : [];
  return [...more, ...lines.slice(-OUTPUT_LINES)].map((line) => faint(clipped(line, width - 3)));
}

function cardText(card: ToolCard, width: number): string {
  if (card.kind === 'artifact') return card.format === 'markdown' ? markdown(card.text, width) : printable(card.text);
  const lines =
    card.kind === 'files'
      ? [card.caption ?? [], card.files.map(({ label }) => label)].flat()
      : card.findings.map(
          ({ file, line, summary, failure_scenario: scenario }) =>
            `${file}${line ? `:${line}` : ''} ${summary}\n  ${scenario}`,
        );
  return wrapped(printable(lines.join('\n')), width);
}

function firstLines(text: string, most: number): string {
  const lines = text.split('\n');
  return lines.length > most
    ? [...lines.slice(0, most), faint(`… ${counted(lines.length - most, 'line')} more`)].join('\n')
    : text;
}
