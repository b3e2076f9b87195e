import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import * as z from 'zod';
import { messageOf } from '../protocol/wording';
import { readAbout } from './about';
import { LOG_VERSION, type Entry, type Fact, type Header } from './entries';
import { LoggedImages } from './images';
import { WriterLock } from './lock';
import { replaceFile } from './safe-write';
import { followMoves, markOf } from './moving';
import { mapWithPauses } from './breathe';

const LONG_BYTES = 1024 * 1024;
const ENDING_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

const headerSchema = z.object({
  type: z.literal('header'),
  version: z.number(),
  folder: z.string(),
  title: z.string(),
});

export interface LoadedLog {
  title?: string;
  /** The current branch, oldest first. */
  entries: Entry[];
  /** Lines that could not be read. A torn last line does not count. */
  damagedLines: number;
}

/** One conversation's append-only file. It comes into being with `create`, so an unused conversation leaves nothing. */
export class ConversationLog {
  private readonly lock: WriterLock;
  private images = new LoggedImages();
  private descriptor?: number;
  private lastId: string | null = null;
  private endsTorn = false;

  constructor(readonly file: string) {
    this.lock = new WriterLock(`${file}.lock`);
  }

  get exists(): boolean {
    return this.descriptor !== undefined || fs.existsSync(this.file);
  }

  get isWriter(): boolean {
    return this.lock.held;
  }

  get heldElsewhere(): boolean {
    return this.lock.heldElsewhere;
  }

  /** Becomes the writer. Load afterwards, to see what the last writer added. */
  takeOver(): void {
    // In this order, a log that cannot be opened is not left locked.
    this.descriptor ??= fs.openSync(this.file, 'a', 0o600);
    this.lock.take();
  }

  /** Keeps other writers out until `close`, for work on a conversation that is not open. */
  lockForWork(): void {
    if (this.heldElsewhere)
      throw new Error('That conversation is open in another window or terminal. Close it there first.');
    this.lock.take();
  }

  /** A whole log at once, or none. A fact that comes from another log keeps its id and time. */
  async createWith(folder: string, title: string, facts: Fact[]): Promise<void> {
    const entries = facts.map((fact) => ({ id: newId(), at: Date.now(), ...fact }));
    const chained = entries.map((entry, index) => ({ ...entry, parentId: entries[index - 1]?.id ?? null }));
    const text = [headerFor(folder, title), ...chained].map((line) => `${JSON.stringify(line)}\n`).join('');
    await fs.promises.mkdir(path.dirname(this.file), { recursive: true, mode: 0o700 });
    replaceFile(this.file, Buffer.from(text), 0o600);
  }

  create(folder: string, title: string): void {
    try {
      fs.mkdirSync(path.dirname(this.file), { recursive: true, mode: 0o700 });
      this.takeOver();
    } catch (error) {
      const advice = 'Make that folder writable, or set REDLINE_HOME to one that is.';
      throw new Error(`The conversation cannot be saved: ${messageOf(error)}. ${advice}`, { cause: error });
    }
    this.writeLine(headerFor(folder, title));
  }

  async load(): Promise<LoadedLog> {
    const { lastId } = this;
    const bytes = await fs.promises.readFile(this.file);
    const [firstLine = ''] = linesIn(bytes);
    const header = parseHeader(firstLine);
    if (header && header.version > LOG_VERSION) {
      throw new Error(`${this.file} was written by a newer Redline. Update Redline to open it.`);
    }
    const images = new LoggedImages();
    const entries = await parseEntries(bytes, images);
    // What was appended meanwhile would otherwise be cut off the branch.
    if (this.lastId !== lastId) return this.load();
    this.endsTorn = bytes.length > 0 && bytes.at(-1) !== NEWLINE;
    this.images = images;
    const { branch, gaps } = currentBranch(entries);
    this.lastId = branch.at(-1)?.id ?? null;
    return {
      title: readAbout(this.file)?.title ?? header?.title,
      entries: branch,
      damagedLines: gaps + (header ? 0 : 1),
    };
  }

  /** The last entries of the current branch, of a log that is long enough for `load` to be felt. */
  async ending(): Promise<Entry[]> {
    const size = fs.statSync(this.file, { throwIfNoEntry: false })?.size ?? 0;
    if (size < LONG_BYTES) return [];
    const entries = await parseEntries(await buffer(fs.createReadStream(this.file, { start: size - ENDING_BYTES })));
    const { branch } = currentBranch(entries);
    // Above a parent that lies further back, the lines may be of another branch.
    return branch.slice(branch.findLastIndex((entry, index) => entry.parentId !== branch[index - 1]?.id));
  }

  /** The entries of all branches, in the order they were written. */
  async everyEntry(): Promise<Entry[]> {
    return parseEntries(await fs.promises.readFile(this.file));
  }

  /** With `parentId`, the entry starts a new branch there. */
  append(fact: Fact, parentId = this.lastId): Entry {
    const entry = { id: newId(), parentId, at: Date.now(), ...fact };
    this.writeLine(this.images.packed(entry));
    this.lastId = entry.id;
    return this.images.unpacked(entry);
  }

  close(): void {
    if (this.descriptor !== undefined) fs.closeSync(this.descriptor);
    this.descriptor = undefined;
    this.lock.release();
  }

  private writeLine(value: unknown): void {
    if (this.descriptor === undefined) throw new Error('The log is not open for writing.');
    const line = `${this.endsTorn ? '\n' : ''}${JSON.stringify(value)}\n`;
    this.endsTorn = true; // Stays so if the disk fills up halfway.
    fs.appendFileSync(this.descriptor, line);
    this.endsTorn = false;
  }
}

function newId(): string {
  return randomUUID().slice(-12);
}

function headerFor(folder: string, title: string): Header {
  return { type: 'header', version: LOG_VERSION, folder, title, mark: markOf(folder) };
}

export function parseEntry(line: string): Entry | undefined {
  // By hand, since a schema would take a third of the time that a long log needs to open.
  return parseLine<Entry>(
    line,
    ({ type, id, parentId }) =>
      typeof type === 'string' && typeof id === 'string' && (parentId === null || typeof parentId === 'string'),
  );
}

export function parseHeader(line: string): Header | undefined {
  return parseLine<Header>(line, (value) => headerSchema.safeParse(value).success);
}

async function parseEntries(bytes: Buffer, images = new LoggedImages()): Promise<Entry[]> {
  const entries: Entry[] = [];
  await mapWithPauses(linesIn(bytes), (line) => {
    const entry = parseEntry(line);
    if (entry) entries.push(images.unpacked(entry));
  });
  return followMoves(entries);
}

/** One at a time, since decoding a large log whole would hold the thread, or pass the longest string. */
function* linesIn(bytes: Buffer): Generator<string> {
  for (let start = 0, end; start < bytes.length; start = end) {
    end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    yield bytes.toString('utf8', start, end);
  }
}

function parseLine<Value>(line: string, isValid: (value: Record<string, unknown>) => boolean): Value | undefined {
  try {
    const value = JSON.parse(line) as Record<string, unknown>;
    return isValid(value) ? (value as Value) : undefined;
  } catch {
    return undefined;
  }
}

/** Follows parents from the newest entry. Where a parent is lost, the line above stands in for it. */
export function currentBranch<Line extends Pick<Entry, 'id' | 'parentId'>>(
  entries: Line[],
): { branch: Line[]; gaps: number } {
  const positions = new Map(entries.map((entry, position) => [entry.id, position]));
  const branch: Line[] = [];
  let gaps = 0;
  let position = entries.length - 1;
  for (let entry = entries[position]; entry; entry = entries[position]) {
    branch.push(entry);
    if (entry.parentId === null) break;
    const parent = positions.get(entry.parentId);
    if (parent === undefined) gaps++;
    position = parent !== undefined && parent < position ? parent : position - 1;
  }
  return { branch: branch.reverse(), gaps };
}
