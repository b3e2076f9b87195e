import fs from 'node:fs';
import path from 'node:path';
import type { HistoryEntry } from '../protocol/history';
import { messageOf } from '../protocol/wording';
import { readAbout } from './about';
import { LOG_VERSION, type Header } from './entries';
import { ConversationLog, parseHeader } from './log';
import { mapWithPauses } from './breathe';

const HEADER_BYTES = 8192;

export type Described = HistoryEntry & Pick<Header, 'mark'>;

/** The conversations under Redline's home folder. */
export class ConversationStore {
  readonly folder: string;
  /** A header never changes, so it is read once. */
  private readonly headers = new Map<string, Header>();
  private readonly buffer = Buffer.allocUnsafe(HEADER_BYTES);

  constructor(private readonly redlineHome: string) {
    this.folder = path.join(redlineHome, 'conversations');
  }

  log(id: string): ConversationLog {
    return new ConversationLog(this.file(id, 'jsonl'));
  }

  /** A log that cannot be read is listed too, so that it is never lost from sight. */
  async list(): Promise<Described[]> {
    const names = new Set(await this.names());
    const entries: Described[] = [];
    // Short blocking slices are several times faster than four asynchronous calls a file.
    await mapWithPauses(names, (name) => {
      const id = /^([\w-]+)\.jsonl$/.exec(name)?.[1];
      if (id) entries.push(this.describe(id, names.has(`${name}.about`)));
    });
    return entries;
  }

  describe(id: string, mayHaveAbout = true): Described {
    const file = this.file(id, 'jsonl');
    const entry: Described = { id, file, title: 'Damaged conversation', folder: '', updatedAt: 0 };
    try {
      entry.updatedAt = fs.statSync(file).mtimeMs;
      const { title, folder, mark, version } = this.headerOf(file);
      Object.assign(entry, { title, folder, mark });
      if (version > LOG_VERSION) entry.problem = 'A newer Redline wrote it.';
    } catch (error) {
      entry.problem = messageOf(error);
    }
    return mayHaveAbout ? { ...entry, ...readAbout(file) } : entry;
  }

  /** Removes the log and all that lies beside it. The log goes last, so what a failure leaves is still listed. */
  async delete(id: string): Promise<void> {
    const log = this.log(id);
    log.lockForWork();
    try {
      const beside = (await this.names())
        .filter((name) => name.startsWith(`${id}.`) && !/\.jsonl(\.lock)?$/.test(name))
        .map((name) => path.join(this.folder, name));
      for (const file of [...beside, this.planFolder(id), log.file]) {
        await fs.promises.rm(file, { recursive: true, force: true });
      }
      this.headers.delete(log.file);
    } finally {
      log.close();
    }
  }

  readDraft(id: string): Promise<string> {
    return fs.promises.readFile(this.file(id, 'draft'), 'utf8').catch(() => '');
  }

  async writeDraft(id: string, draft: string): Promise<void> {
    if (!draft) return fs.promises.rm(this.file(id, 'draft'), { force: true });
    await fs.promises.mkdir(this.folder, { recursive: true, mode: 0o700 });
    await fs.promises.writeFile(this.file(id, 'draft'), draft, { mode: 0o600 });
  }

  /** A subagent's, in a folder beside its conversation's. */
  agentLog(id: string, agentId: string): ConversationLog {
    return new ConversationLog(path.join(this.file(id, 'agents'), path.basename(this.file(agentId, 'jsonl'))));
  }

  /** Where the whole of a long command output goes. */
  outputFolder(id: string): string {
    return this.file(id, 'output');
  }

  planFolder(id: string): string {
    return path.join(this.redlineHome, 'plans', id);
  }

  private file(id: string, extension: string): string {
    if (!/^[\w-]+$/.test(id)) throw new Error(`"${id}" is not a conversation id.`);
    return `${this.folder}${path.sep}${id}.${extension}`;
  }

  private names(): Promise<string[]> {
    return fs.promises.readdir(this.folder).catch(() => []);
  }

  private headerOf(file: string): Header {
    const header = this.headers.get(file) ?? parseHeader(this.firstLine(file));
    if (!header) throw new Error('Its first line cannot be read.');
    this.headers.set(file, header);
    return header;
  }

  private firstLine(file: string): string {
    const descriptor = fs.openSync(file, 'r');
    try {
      const start = this.buffer.subarray(0, fs.readSync(descriptor, this.buffer));
      return start.toString('utf8', 0, start.indexOf('\n') + 1 || undefined);
    } finally {
      fs.closeSync(descriptor);
    }
  }
}
