import { randomUUID } from 'node:crypto';
import { reminder } from '../../context/tags';
import { listed, messageOf } from '../../protocol/wording';
import type { ContextItem } from '../../store/entries';
import type { Worktrees } from '../../tools/worktrees';
import type { FileEdit } from '../../workspace/change-set';
import { compare, type TextPair } from '../../workspace/comparison';
import { decode, isSavedAlike, type TextFile } from '../../workspace/encoding';
import { worktreeFolder } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import type { Worktree, WorktreeChange } from '../../workspace/worktrees';
import type { Background } from '../background';
import type { Journal } from '../journal';
import type { TurnOptions } from '../loop/turn';

export interface WorktreeDeskOptions {
  journal: Journal;
  parent: () => TurnOptions;
  workspace: Workspace;
  background: Background;
  env: NodeJS.ProcessEnv;
  interactive: boolean;
}

const KEY = 'worktree';
const MAX_FILES = 500;

/** A conversation's worktrees: making them, bringing their changes back, and removing those that hold nothing more. */
export class WorktreeDesk implements Worktrees {
  /** Those that go as soon as their changes are in the project. */
  private readonly leaving = new Set<string>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: WorktreeDeskOptions) {
    options.journal.onEntry((entry) => {
      if (entry.type !== 'note' || !entry.paths || options.workspace.staged.all().length > 0) return;
      for (const name of this.leaving) options.background.hold(this.with(name, (tree) => this.removeIfMerged(tree)));
    });
  }

  current(): string | undefined {
    return this.options.journal.state.worktree;
  }

  contextItems(): ContextItem[] {
    const { journal, workspace } = this.options;
    const name = this.current();
    if (!name && !journal.state.sent.has(KEY)) return [];
    const text = name
      ? `You work in the worktree ${worktreeFolder(workspace.paths.folder, name)}. Relative paths and commands start there.`
      : 'You work in the project folder again.';
    return [{ key: KEY, layer: 4, label: 'Worktree', text: reminder(text) }];
  }

  ensure(name: string): Promise<void> {
    this.leaving.delete(name);
    return this.with(name, (tree) => tree.ensure());
  }

  async enter(name: string): Promise<string> {
    await this.ensure(name);
    this.options.journal.record({ type: 'worktree', name });
    return `You are in the worktree ${name}. Read a file there before you edit it.`;
  }

  async exit(action: 'keep' | 'remove' | 'discard'): Promise<string> {
    const { journal } = this.options;
    const name = this.current()!;
    if (journal.view.status.runningAgents.length > 0) throw new Error('Wait for the running agents to end first.');
    journal.record({ type: 'worktree' });
    if (action !== 'discard') return this.finish(name, { bringBack: true, remove: action === 'remove' });
    await this.with(name, (tree) => tree.remove());
    return 'The worktree and its work are gone.';
  }

  /** Says what became of the work. It never throws, since the work is still there if anything fails. */
  finish(name: string, { bringBack, remove }: { bringBack: boolean; remove: boolean }): Promise<string> {
    return this.with(name, async (tree) => {
      const stays = `The worktree stays at ${this.options.workspace.paths.label(tree.folder)}`;
      const told: string[] = [];
      try {
        if (bringBack) told.push(...(await this.bringBack(await tree.changes())));
        if (remove) this.leaving.add(name);
        const held = remove ? await this.removeIfMerged(tree) : undefined;
        if (held) told.push(`${stays}, as it holds ${held}.`);
        else told.push(remove ? 'The worktree held nothing else, and is removed.' : `${stays}.`);
      } catch (error) {
        told.push(`${stays}. ${messageOf(error)}`);
      }
      return told.join('\n');
    });
  }

  /** One at a time, since git locks what worktrees share. */
  private with<Result>(name: string, work: (tree: Worktree) => Promise<Result>): Promise<Result> {
    const { workspace, env } = this.options;
    const result = this.queue.then(async () => {
      const { Worktree } = await import('../../workspace/worktrees');
      return work(new Worktree(workspace.paths.folder, name, env));
    });
    this.queue = result.catch(() => {});
    return result;
  }

  private async bringBack(changes: WorktreeChange[]): Promise<string[]> {
    if (changes.length > MAX_FILES) throw new Error(`Over ${MAX_FILES} files changed, too many to review. Use git.`);
    const brought = { staged: [] as string[], applied: [] as string[] };
    const left: string[] = [];
    for (const change of changes) {
      try {
        const how = await this.bringFile(change);
        if (how) brought[how].push(change.file);
      } catch (error) {
        left.push(`${change.file}: ${messageOf(error)}`);
      }
    }
    const lists = {
      'Staged for review in the project, not yet on disk': brought.staged,
      'Applied to the project': brought.applied,
      'Not brought back': left,
    };
    return Object.entries(lists).flatMap(([words, list]) => (list.length > 0 ? `${words}: ${listed(list, 50)}` : []));
  }

  /** It passes the gate as any edit does. With a user there, it is staged whatever the mode. */
  private async bringFile(change: WorktreeChange): Promise<'staged' | 'applied' | undefined> {
    const { workspace, parent, background, interactive } = this.options;
    const { gate, review } = parent();
    if (change.special) throw new Error('only git can carry a link, a submodule, a new mode or a huge file');
    const target = workspace.paths.resolve(`./${change.file}`);
    const prepared = { subject: change.file, access: { edits: [target] } };
    const clearance = await gate.clear({ id: randomUUID(), name: 'Edit', input: {}, prepared }, background.signal);
    if (!clearance.go) throw new Error(clearance.brief);
    const current = await workspace.staged.read(target.real);
    const { pair, format } = await textsOf(change, current);
    const { merged, collisions } = compare(pair, current?.text ?? null);
    const isBlind = format?.binary && merged !== pair.proposed;
    if (collisions.length > 0 || isBlind) throw new Error('it collides with a change in the project');
    if (merged === (current?.text ?? null)) return undefined;
    if (current && format && !isSavedAlike(current.format, format)) throw new Error('its encoding differs');
    const edit: FileEdit = { path: target.real, before: current?.text ?? null, after: merged, format };
    const stage = clearance.stage ?? (interactive ? {} : undefined);
    await review.submit([edit], { stage });
    return stage ? 'staged' : 'applied';
  }

  /** Gives what keeps it, if anything does. */
  private async removeIfMerged(tree: Worktree): Promise<string | undefined> {
    const { files, paths } = this.options.workspace;
    if (!this.leaving.has(tree.name)) return 'work in progress';
    for (const change of await tree.changes()) {
      const current = await files.read(paths.resolve(`./${change.file}`).real).catch(() => undefined);
      const { hunks, collisions, merged } = compare((await textsOf(change, current)).pair, current?.text ?? null);
      if (change.special || hunks.length + collisions.length > 0 || merged !== (current?.text ?? null))
        return 'changes that are not in the project yet';
    }
    const other = await tree.otherWork();
    if (other) return other;
    this.leaving.delete(tree.name);
    await tree.remove();
    return undefined;
  }
}

async function textsOf(
  change: WorktreeChange,
  current: TextFile | undefined,
): Promise<{ pair: TextPair; format?: TextFile['format'] }> {
  const read = async (bytes: Buffer | null): Promise<TextFile | undefined> =>
    bytes ? decode(bytes, current?.format.encoding) : undefined;
  const { before, after } = await change.read();
  const [base, proposed] = await Promise.all([read(before), read(after)]);
  const format = proposed && { ...proposed.format, mode: change.executable ? 0o755 : undefined };
  return { pair: { base: base?.text ?? null, proposed: proposed?.text ?? null }, format };
}
