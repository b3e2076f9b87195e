import type { Conversation } from '../../agent/conversation';
import type { ConversationStatus } from '../../protocol/events';
import { dollars, figure, share } from '../../protocol/figures';
import type { ReportRow } from '../../protocol/input';
import { LAYER_NAMES, LAYERS, type InspectedItem, type Inspection } from '../../protocol/inspection';
import { modelInfo, type ModelInfo } from '../../protocol/models';
import { MODE_LABELS } from '../../protocol/modes';
import type { Screen } from '../../protocol/slash';
import { counted, listed } from '../../protocol/wording';

const MARKS = { pass: '✓', warning: '!', error: '✗', file: '·' };
const LARGEST_ITEMS = 5;

/** The panel's screens that only show something, as plain text. `failed` says that a check did. */
export async function screenText(
  screen: Screen,
  conversation: Conversation,
): Promise<{ text: string; failed?: boolean } | undefined> {
  const { view } = conversation;
  switch (screen) {
    case 'context':
      return {
        text: contextLines(
          (await conversation.inspect()).inspection,
          modelInfo(view.status.model, view.status.models),
        ).join('\n'),
      };
    case 'cost':
      return { text: costLines((await conversation.inspect()).inspection).join('\n') };
    case 'doctor':
    case 'memory': {
      const rows = await conversation.makeReport(screen);
      const text = rows.map(reportLine).join('\n') || 'No instruction or memory file is in force.';
      return { text, failed: rows.some(({ level }) => level === 'error') };
    }
    case 'permissions':
      await conversation.permissions.refresh();
      return { text: permissionLines(view.status).join('\n') };
    case 'mcp':
      await conversation.mcp.prepare();
      return { text: serverLines(view.status).join('\n') || 'No MCP server is configured.' };
    default:
      return undefined;
  }
}

/** Two columns, the first as wide as its longest entry. */
export function columns(rows: (readonly [string, string])[]): string[] {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `${left.padEnd(width)}  ${right}`.trimEnd());
}

function contextLines({ items, cache }: Inspection, model: ModelInfo): string[] {
  const tokensIn = (some: InspectedItem[]): string => figure(some.reduce((sum, { tokens }) => sum + tokens, 0));
  const layers = LAYERS.flatMap((layer) => {
    const own = items.filter((item) => item.layer === layer).sort((a, b) => b.tokens - a.tokens);
    const parts = own.length > 0 && layer > 1 ? own.slice(0, LARGEST_ITEMS) : [];
    return [
      `${tokensIn(own).padStart(9)}  ${LAYER_NAMES[layer]}`,
      ...parts.map((item) => `${figure(item.tokens).padStart(9)}    ${item.label}`),
      ...(own.length > LARGEST_ITEMS ? [`${tokensIn(own.slice(LARGEST_ITEMS)).padStart(9)}    the rest`] : []),
    ];
  });
  const total = `Context: ${cache ? '' : 'about '}${tokensIn(items)} of ${figure(model.contextTokens)} tokens`;
  if (!cache) return [total, ...layers];
  const cached = `The latest request read ${share(cache.readTokens, cache.promptTokens)} from the cache`;
  return [total, ...layers, `${cached}${cache.miss ? `, because ${cache.miss}` : ''}.`];
}

function costLines({ turns, costUsd }: Inspection): string[] {
  const isUnpriced = costUsd === 0 && turns.some((turn) => turn.requests > 0);
  return [
    `Cost: ${isUnpriced ? 'no price is known for this model' : dollars(costUsd)}`,
    ...turns.flatMap((turn) => [
      `${(isUnpriced ? '' : dollars(turn.costUsd)).padStart(8)}  ${turn.label}`,
      `${' '.repeat(10)}${counted(turn.requests, 'request')}, ${figure(turn.promptTokens)} in ` +
        `(${share(turn.readTokens, turn.promptTokens)} cached), ${figure(turn.outputTokens)} out`,
    ]),
  ];
}

function reportLine({ level, title, detail }: ReportRow): string {
  return `${MARKS[level]} ${title}${detail && `: ${detail}`}`;
}

function permissionLines({ mode, rules, directories, recentlyDenied }: ConversationStatus): string[] {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [];
  const ruleRows = rules.map(({ verdict, text, scope, file }) => [`${verdict} ${text}`, file || scope] as const);
  const denials = recentlyDenied.map(({ tool, subject, reason }) => `${tool}(${subject}): ${reason}`);
  return [
    `Mode: ${MODE_LABELS[mode].name}. ${MODE_LABELS[mode].meaning}.`,
    ...(rules.length > 0 ? section('Rules', columns(ruleRows)) : ['No rules are set.']),
    ...section('Added folders', directories),
    ...section('Recently denied', denials),
  ];
}

function serverLines({ mcp }: ConversationStatus): string[] {
  return [
    ...mcp.servers.flatMap(({ name, state, target, error, warnings, tools }) => [
      `${name} (${state}): ${target}`,
      ...[error, ...warnings, listed(tools)].flatMap((line) => (line ? `  ${line}` : [])),
    ]),
    ...mcp.problems.map(({ text }) => `${MARKS.error} ${text}`),
  ];
}
