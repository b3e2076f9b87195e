import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { excerptOf, patternOf, type HistoryEntry, type Hit } from '../protocol/history';
import { escapedForPattern } from '../protocol/wording';
import { parseRecord, wordsOf } from './claude-code/records';
import { linesOf } from './lines';
import { parseEntry } from './log';

const MAX_HITS = 50;
const FILES_AT_ONCE = 10;

/** The first of `entries` in which the user or the model said `query`. ripgrep names the files worth reading. */
export async function searchLogs(
  entries: HistoryEntry[],
  query: string,
  { ripgrep, signal }: { ripgrep: string; signal: AbortSignal },
): Promise<{ hits: Hit[]; more: boolean }> {
  const asStored = JSON.stringify(query).slice(1, -1);
  const files = await filesWith(ripgrep, asStored, entries, signal);
  const candidates = entries.filter(({ file }) => files.has(file));
  const hits: Hit[] = [];
  while (candidates.length > 0 && hits.length < MAX_HITS) {
    signal.throwIfAborted();
    const batch = candidates.splice(0, FILES_AT_ONCE);
    // A log that cannot be read is marked so in the list.
    hits.push(...(await Promise.all(batch.map((entry) => hitIn(entry, query, asStored).catch(() => [])))).flat());
  }
  return { hits, more: candidates.length > 0 };
}

async function filesWith(
  ripgrep: string,
  text: string,
  entries: HistoryEntry[],
  signal: AbortSignal,
): Promise<Set<string>> {
  const folders = new Set(entries.map(({ file }) => path.dirname(file)));
  if (folders.size === 0) return new Set();
  const pattern = `"(type|role)": ?"(user|assistant)".*${escapedForPattern(text)}`;
  const options = ['--no-config', '--no-ignore', '--text', '--null', '--max-depth=1', '--glob=*.jsonl', '-il'];
  const { stdout } = await promisify(execFile)(ripgrep, [...options, '--no-messages', '-e', pattern, ...folders], {
    signal,
    env: {},
    maxBuffer: Infinity,
  }).catch((error: Error & { code: unknown; stdout: string; stderr: string }) => {
    // It also fails when nothing matches, or one file cannot be read.
    if (typeof error.code !== 'number' || error.stderr) throw error;
    return error;
  });
  return new Set(stdout.split('\0'));
}

async function hitIn({ id, file, fromClaudeCode }: HistoryEntry, query: string, asStored: string): Promise<Hit[]> {
  const [inLine, inText] = [patternOf(asStored), patternOf(query)];
  for await (const line of linesOf(file)) {
    if (!inLine.test(line)) continue;
    const record = fromClaudeCode && parseRecord(line);
    const text = record ? wordsOf(record) : saidIn(line);
    const at = text.search(inText);
    if (at >= 0) return [{ id, excerpt: excerptOf(text, at) }];
  }
  return [];
}

function saidIn(line: string): string {
  const entry = parseEntry(line);
  if (entry?.type === 'user') return entry.message.text;
  if (entry?.type !== 'assistant') return '';
  return entry.content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
}
