import type Anthropic from '@anthropic-ai/sdk';
import type { Fact } from '../entries';
import { linesOf } from '../lines';
import { currentBranch } from '../log';
import { parseRecord, wordsOf, type Call, type ClaudeRecord, type Result } from './records';

const NO_USAGE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, costUsd: 0 };
const SHOWN_CHARACTERS = 30_000;
const NOTICE = 'A copy of a Claude Code conversation, without its thinking and images. The original stays as it is.';
const NOTE =
  'The messages above were written in another program. Use only the tools that you have now, and read files again ' +
  'before you change them.';

/** The newest branch of a transcript, as facts that fold into a valid history. */
export async function convertTranscript(file: string): Promise<Fact[]> {
  const records = new Map<string, ClaudeRecord>();
  for await (const line of linesOf(file)) {
    const record = parseRecord(line);
    if (record?.uuid) records.set(record.uuid, record);
  }
  const linked = [...records].map(([id, record]) => ({
    id,
    parentId: record.parentUuid ?? record.logicalParentUuid ?? null,
    record,
  }));
  const { branch } = currentBranch(linked.slice(0, linked.findLastIndex(({ record }) => record.message) + 1));

  const replies = new Replies([...records.values()]);
  const facts: Fact[] = [];
  for (const { record } of branch) {
    const text = wordsOf(record);
    // A history starts with the user.
    if (record.type === 'assistant' && facts.length > 0) facts.push(...replies.take(record));
    if (record.type !== 'user' || !text) continue;
    facts.push(
      record.isCompactSummary
        ? { type: 'compaction', summary: text, text }
        : { type: 'user', message: { text, attachments: [], chips: [] } },
    );
  }
  if (facts.length === 0) throw new Error(`${file} holds no message that Redline can read.`);
  const notice: Fact = { type: 'shown', item: { kind: 'notice', id: 'copied', level: 'info', text: NOTICE } };
  return [notice, ...facts, { type: 'turnEnded' }, { type: 'note', text: NOTE }];
}

/** One reply is spread over several lines, and calls made side by side leave lines and results off the branch. */
class Replies {
  private readonly lines = new Map<string | undefined, ClaudeRecord[]>();
  private readonly results = new Map<string, Result>();
  private calls = 0;

  constructor(records: ClaudeRecord[]) {
    for (const record of records) {
      if (record.type === 'assistant' && !record.isApiErrorMessage) {
        this.lines.set(keyOf(record), [...(this.lines.get(keyOf(record)) ?? []), record]);
      }
      for (const block of record.message?.content ?? []) {
        if (block.type === 'tool_result') this.results.set(block.tool_use_id, block);
      }
    }
  }

  /** The whole reply that this line is part of, with its results. A second line of it gives nothing. */
  take(record: ClaudeRecord): Fact[] {
    const content: Anthropic.ContentBlockParam[] = [];
    const results: Fact[] = [];
    for (const block of this.lines.get(keyOf(record))?.flatMap((line) => line.message?.content ?? []) ?? []) {
      if (block.type === 'text' && block.text.trim()) content.push(block);
      if (block.type !== 'tool_use') continue;
      // Other servers give ids and names that the API would refuse.
      const call = { ...block, id: `copied_${++this.calls}`, name: block.name.replace(/[^\w-]/g, '_').slice(0, 64) };
      content.push(call);
      results.push(...resultOf(call, this.results.get(block.id)));
    }
    this.lines.delete(keyOf(record));
    if (content.length === 0) return [];
    const model = record.message?.model ?? '';
    return [{ type: 'assistant', stepId: record.uuid!, content, model, usage: NO_USAGE }, ...results];
  }
}

function keyOf({ message, uuid }: ClaudeRecord): string | undefined {
  return message?.id ?? uuid;
}

/** A call without a result counts as interrupted, like one of Redline's own. */
function resultOf({ id, name, input }: Call, result: Result | undefined): Fact[] {
  if (!result) return [];
  const content = result.content.map(({ text }) => text).join('\n');
  const subject = Object.values(input).find((value) => typeof value === 'string') ?? '';
  const state = result.is_error ? 'failed' : 'done';
  const text = content.slice(0, SHOWN_CHARACTERS);
  return [{ type: 'result', callId: id, content, item: { kind: 'tool', id, name, state, subject, text } }];
}
