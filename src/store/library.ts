import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import type { HistoryEntry } from '../protocol/history';
import { titleFrom } from '../protocol/wording';
import { updateAbout } from './about';
import type { ClaudeTranscripts } from './claude-code/transcripts';
import type { ConversationStore, Described } from './conversations';
import type { UserMessage } from './entries';
import { forkedFacts } from './fork';
import { markOf } from './moving';

/** `here` is the folder of this workspace that a conversation belongs to, under today's name. */
type Place = { here: string; away?: undefined } | { here?: undefined; away: NonNullable<HistoryEntry['away']> };

/** All saved conversations, as one workspace sees them. */
export class Library {
  private transcripts?: ClaudeTranscripts;

  constructor(
    private readonly store: ConversationStore,
    /** Real paths. */
    private readonly workspace: { folder: string; roots: string[] },
    private readonly claudeHome: string,
  ) {}

  /** Newest first: this project's, with Claude Code's and those of a namesake that is gone, or else every project's. */
  async list(everywhere = false): Promise<HistoryEntry[]> {
    const [own, foreign] = await Promise.all([this.own(), this.fromClaudeCode()]);
    const ids = new Set(own.map(({ id }) => id));
    const name = path.basename(this.workspace.folder);
    const isShown = ({ away, folder }: HistoryEntry): boolean =>
      everywhere || !away || (away === 'gone' && path.basename(folder) === name);
    return [...own.filter(isShown), ...foreign.filter(({ id }) => !ids.has(id))].sort(newestFirst);
  }

  /** The one that `--continue` means. */
  async latest(): Promise<HistoryEntry | undefined> {
    return (await this.own()).sort(newestFirst).find(({ folder, away }) => folder && !away);
  }

  /** The id of a saved conversation. One of Claude Code's is copied first. */
  async resolve(id: string): Promise<string> {
    if (this.store.log(id).exists) return id;
    const session = (name: string): string => name.replace(/_[a-z0-9]+$/, '');
    const original = (await this.fromClaudeCode()).find((entry) => session(entry.id) === session(id));
    if (!original) throw new Error(`There is no conversation with the id ${id}.`);
    const log = this.store.log(original.id);
    if (!log.exists) {
      const { convertTranscript } = await import('./claude-code/convert');
      await log.createWith(this.workspace.folder, original.title, await convertTranscript(original.file));
    }
    return original.id;
  }

  /** Comes before a conversation opens. It follows a project that has moved, and refuses another project's. */
  async admit(id: string): Promise<void> {
    if (!this.store.log(id).exists) return;
    const entry = this.store.describe(id);
    const { here, away } = await this.placeOf(entry);
    if (away) {
      const way = away === 'gone' ? ', which is gone. Move it here from History' : '. Open it there, or fork it here';
      throw new Error(`That conversation belongs to ${entry.folder}${way}.`);
    }
    if (here !== entry.folder) await this.move(entry, here);
  }

  /** For a move that Redline cannot recognise, such as to another disk. */
  async moveHere(id: string): Promise<void> {
    const entry = this.store.describe(id);
    if ((await this.placeOf(entry)).away === 'gone') await this.move(entry, this.workspace.folder);
  }

  /** Gives the title as it was saved. */
  rename(id: string, given: string): string {
    const title = titleFrom(given);
    if (!title) throw new Error('Give the conversation a name.');
    updateAbout(this.saved(id).file, { title });
    return title;
  }

  /** Copies a conversation into this project: all of it, or what came before a message, which is given back. */
  async fork(id: string, messageId?: string): Promise<{ id: string; message?: UserMessage }> {
    const original = this.saved(id);
    const { entries } = await this.store.log(id).load();
    const cut = entries.find((entry) => entry.id === messageId);
    if (messageId && cut?.type !== 'user') throw new Error('That message is not in this conversation.');
    const copy = randomUUID();
    const facts = forkedFacts(cut ? entries.slice(0, entries.indexOf(cut)) : entries, copy);
    const agentIds = new Set(facts.flatMap((fact) => (fact.type === 'agent' ? fact.record.id : [])));
    for (const agentId of agentIds) await this.forkAgent(agentId, id, copy, cut?.at);
    // A mode chosen for one project says nothing of another.
    const { away } = await this.placeOf(original);
    const title = `Fork: ${original.title.replace(/^Fork: /, '')}`;
    await this.store.log(copy).createWith(
      this.workspace.folder,
      title,
      facts.filter(({ type }) => !away || type !== 'mode'),
    );
    return { id: copy, message: cut?.type === 'user' ? cut.message : undefined };
  }

  saved(id: string): Described {
    if (!this.store.log(id).exists) throw new Error('This conversation has no message yet.');
    return this.store.describe(id);
  }

  /** So that the fork can take the subagent up again, as it was at that time. */
  private async forkAgent(agentId: string, from: string, to: string, until = Infinity): Promise<void> {
    const log = this.store.agentLog(from, agentId);
    if (!log.exists) return;
    const { title = '', entries } = await log.load();
    const earlier = entries.filter(({ at }) => at <= until);
    await this.store.agentLog(to, agentId).createWith(this.workspace.folder, title, forkedFacts(earlier, to));
  }

  private async own(): Promise<HistoryEntry[]> {
    const places = new Map<string, Place>();
    const entries = await this.store.list();
    for (const entry of entries) {
      const key = `${entry.mark} ${entry.folder}`;
      if (!places.has(key)) places.set(key, await this.placeOf(entry));
      entry.away = places.get(key)!.away;
    }
    return entries;
  }

  private async fromClaudeCode(): Promise<HistoryEntry[]> {
    const { ClaudeTranscripts } = await import('./claude-code/transcripts');
    this.transcripts ??= new ClaudeTranscripts(this.claudeHome);
    const entries = await this.transcripts.list(this.workspace.folder);
    const places = await Promise.all(entries.map((entry) => this.placeOf(entry)));
    return entries.filter((_, index) => places[index]!.here);
  }

  /** The system's real path is the one identity of a folder: it settles links, and case, as of a drive letter. */
  private async placeOf({ folder, mark }: Described): Promise<Place> {
    const folders = [this.workspace.folder, ...this.workspace.roots];
    if (!folder || folders.includes(folder)) return { here: folder };
    const real = await fs.realpath(folder).catch(() => undefined);
    if (real) return folders.includes(real) ? { here: real } : { away: 'elsewhere' };
    const here = mark && folders.find((root) => markOf(root) === mark);
    return here ? { here } : { away: 'gone' };
  }

  private async move({ id, folder: from }: Described, to: string): Promise<void> {
    const log = this.store.log(id);
    log.lockForWork();
    try {
      await log.load();
      log.takeOver();
      log.append({ type: 'moved', from, to });
      log.append({ type: 'note', text: `The project moved from ${from} to ${to}. Never use the old place again.` });
      updateAbout(log.file, { folder: to, mark: markOf(to) });
    } finally {
      log.close();
    }
  }
}

function newestFirst(first: HistoryEntry, second: HistoryEntry): number {
  return second.updatedAt - first.updatedAt;
}
