import fs from 'node:fs/promises';
import path from 'node:path';
import type { HistoryEntry } from '../protocol/events';
import { ConversationLog, parseHeader } from './log';

const HEADER_BYTES = 8192;

/** The conversations under Redline's home folder. */
export class ConversationStore {
  private readonly folder: string;

  constructor(redlineHome: string) {
    this.folder = path.join(redlineHome, 'conversations');
  }

  log(id: string): ConversationLog {
    return new ConversationLog(this.file(id, 'jsonl'));
  }

  /** Newest first. A log that cannot be read is listed too, so that it is never lost from sight. */
  async list(): Promise<HistoryEntry[]> {
    const names = await fs.readdir(this.folder).catch((): string[] => []);
    const entries: HistoryEntry[] = [];
    const ids = names.flatMap((name) => /^([\w-]+)\.jsonl$/.exec(name)?.[1] ?? []);
    // In batches, to stay within the limit on open files.
    for (let start = 0; start < ids.length; start += 64) {
      entries.push(...(await Promise.all(ids.slice(start, start + 64).map((id) => this.describe(id)))));
    }
    return entries.sort((first, second) => second.updatedAt - first.updatedAt);
  }

  readDraft(id: string): Promise<string> {
    return fs.readFile(this.file(id, 'draft'), 'utf8').catch(() => '');
  }

  async writeDraft(id: string, draft: string): Promise<void> {
    if (!draft) return fs.rm(this.file(id, 'draft'), { force: true });
    await fs.mkdir(this.folder, { recursive: true, mode: 0o700 });
    await fs.writeFile(this.file(id, 'draft'), draft, { mode: 0o600 });
  }

  /** Where the whole of a long command output goes. */
  outputFolder(id: string): string {
    return this.file(id, 'output');
  }

  private file(id: string, extension: string): string {
    if (!/^[\w-]+$/.test(id)) throw new Error(`"${id}" is not a conversation id.`);
    return path.join(this.folder, `${id}.${extension}`);
  }

  private async describe(id: string): Promise<HistoryEntry> {
    const unreadable = { id, title: `Damaged conversation (${id})`, folder: '', updatedAt: 0 };
    const handle = await fs.open(this.file(id, 'jsonl')).catch(() => undefined);
    if (!handle) return unreadable;
    try {
      const [{ buffer, bytesRead }, { mtimeMs }] = await Promise.all([
        handle.read(Buffer.allocUnsafe(HEADER_BYTES), 0, HEADER_BYTES, 0),
        handle.stat(),
      ]);
      const { title, folder } =
        parseHeader(buffer.toString('utf8', 0, bytesRead).split('\n', 1)[0] ?? '') ?? unreadable;
      return { id, title, folder, updatedAt: mtimeMs };
    } catch {
      return unreadable;
    } finally {
      await handle.close();
    }
  }
}
