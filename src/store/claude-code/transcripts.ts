import fs from 'node:fs/promises';
import path from 'node:path';
import type { HistoryEntry } from '../../protocol/history';
import { messageOf, titleFrom } from '../../protocol/wording';
import { linesOf } from '../lines';
import { parseRecord, wordsOf, type ClaudeRecord } from './records';

const MAX_NAME_CHARACTERS = 200;
const TAIL_BYTES = 64 * 1024;

/** Finds Claude Code's conversations. It only ever reads them. */
export class ClaudeTranscripts {
  private readonly known = new Map<string, HistoryEntry | undefined>();

  constructor(private readonly claudeHome: string) {}

  /** Different folders can share a name there, so each entry says which folder it is really from. */
  async list(folder: string): Promise<HistoryEntry[]> {
    const projects = path.join(this.claudeHome, 'projects');
    const entries: HistoryEntry[] = [];
    for (const project of (await namesIn(projects)).filter((name) => nameKey(name) === nameKey(folder))) {
      for (const name of await namesIn(path.join(projects, project))) {
        const session = /^(?!agent-)([\w-]+)\.jsonl$/.exec(name)?.[1];
        const entry = session && (await this.describe(session, path.join(projects, project, name)));
        if (entry) entries.push({ ...entry, folder: entry.folder || folder });
      }
    }
    return entries;
  }

  private async describe(session: string, file: string): Promise<HistoryEntry | undefined> {
    const entry = { id: session, file, title: 'Damaged conversation', folder: '', updatedAt: 0, fromClaudeCode: true };
    try {
      const { size, mtimeMs } = await fs.stat(file);
      // The copy takes this id. So it hides its original, until that has grown.
      const id = `${session}_${size.toString(36)}`;
      if (!this.known.has(id)) {
        const heading = await headingOf(file, size);
        this.known.set(id, heading && { ...entry, ...heading, id, updatedAt: mtimeMs });
      }
      return this.known.get(id);
    } catch (error) {
      return { ...entry, problem: messageOf(error) };
    }
  }
}

/** Without case, for drive letters, and without the hash that ends a long name. */
function nameKey(name: string): string {
  return name
    .replace(/[^a-z0-9]/gi, '-')
    .slice(0, MAX_NAME_CHARACTERS)
    .toLowerCase();
}

function namesIn(folder: string): Promise<string[]> {
  return fs.readdir(folder).catch(() => []);
}

/** Reads up to the first message, and the end, where titles are added. Nothing if the user never spoke. */
async function headingOf(file: string, size: number): Promise<{ title: string; folder: string } | undefined> {
  const records: ClaudeRecord[] = [];
  let first: ClaudeRecord | undefined;
  for await (const line of linesOf(file)) {
    const record = parseRecord(line);
    if (record) records.push(record);
    if (record?.type === 'user' && wordsOf(record)) first = record;
    if (first) break;
  }
  if (!first) return undefined;
  for await (const line of linesOf(file, Math.max(0, size - TAIL_BYTES))) {
    const record = /"(customTitle|aiTitle|summary)"/.test(line) && parseRecord(line);
    if (record) records.push(record);
  }
  const [title] = (['customTitle', 'aiTitle', 'summary'] as const).flatMap(
    (key) => records.findLast((record) => record[key])?.[key] ?? [],
  );
  return { title: titleFrom(title ?? wordsOf(first)), folder: first.cwd ?? '' };
}
