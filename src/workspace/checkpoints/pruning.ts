import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import type { ConversationStore } from '../../store/conversations';
import { breathe, mapWithPauses } from '../../store/breathe';
import { statOf } from '../disk';
import { indexOf, scansUnderWay } from './baseline';
import type { ShadowGit } from './shadow-git';

export interface Pruning {
  git: ShadowGit;
  store: ConversationStore;
  ripgrep: () => Promise<string>;
}

const DAY_MS = 24 * 3_600_000;
/** An edit stores its versions a moment before it logs them, and a formatter may run in between. */
const FRESH_MS = 10 * 60_000;
const UNUSED_BASELINE_MS = 30 * DAY_MS;

/** For what an earlier pruning had to spare, and for folders that are no longer worked in. */
export async function pruneDaily(pruning: Pruning): Promise<void> {
  const { git } = pruning;
  const last = statOf(stampOf(git)) ?? statOf(path.join(git.folder, 'HEAD'));
  if (last && Date.now() - last.mtimeMs > DAY_MS) await prune(pruning);
}

/** Frees what only a deleted conversation needed, with the copy of its folder if it was the last one there. */
export async function pruneAfterDeleting(pruning: Pruning, folder: string): Promise<void> {
  const others = await pruning.store.list();
  if (!others.some((other) => other.folder === folder)) fs.rmSync(indexOf(pruning.git, folder), { force: true });
  await prune(pruning);
}

/** Removes the bytes that no log and no baseline names. Other windows work meanwhile, so in any doubt it stops. */
async function prune({ git, store, ripgrep }: Pruning): Promise<void> {
  if (!statOf(git.folder) || scansUnderWay(git)) return;
  const freshSince = Date.now() - FRESH_MS;
  const packs = namesIn(path.join(git.folder, 'objects/pack'), /^pack-\w+\.idx$/);
  // Each use links to an index anew, which counts as a change of its status.
  for (const index of indexesOf(git))
    if (Date.now() - fs.statSync(index).ctimeMs > UNUSED_BASELINE_MS) fs.rmSync(index, { force: true });

  const stateOfIndexes = (): string => indexesOf(git).map(identityOf).join();
  const stateAtStart = stateOfIndexes();
  const isUndisturbed = (): boolean => !scansUnderWay(git) && stateOfIndexes() === stateAtStart;
  const needed = new Set<string>();
  const keep = (text: string): Promise<unknown> => mapWithPauses(idsIn(text), (id) => needed.add(id));
  for (const index of indexesOf(git)) {
    await keep((await git.run(['ls-files', '--stage'], { tree: { root: git.folder, index } })).toString('latin1'));
  }
  await keep(await versionsInLogs(await ripgrep(), store.folder));

  for (const pack of packs) await thinPack(git, pack, needed, isUndisturbed);
  for (const folder of namesIn(path.join(git.folder, 'objects'), /^[0-9a-f]{2}$/)) {
    await breathe();
    if (!isUndisturbed()) return;
    for (const file of namesIn(folder, /^([0-9a-f]{38}|tmp_.*)$/)) {
      const isSpared =
        needed.has(path.basename(folder) + path.basename(file)) || (statOf(file)?.mtimeMs ?? 0) > freshSince;
      if (!isSpared) fs.rmSync(file, { force: true });
    }
  }
  if (isUndisturbed()) fs.writeFileSync(stampOf(git), '');
}

/** Puts a pack of what is needed in place of one that holds more. */
async function thinPack(
  git: ShadowGit,
  index: string,
  needed: Set<string>,
  isUndisturbed: () => boolean,
): Promise<void> {
  const held = [...idsIn((await git.run(['show-index'], { input: fs.readFileSync(index) })).toString())];
  const kept = held.filter((id) => needed.has(id));
  if (kept.length === held.length) return;
  const prefix = path.join(path.dirname(index), 'pack');
  if (kept.length > 0) await git.run(['pack-objects', '-q', '--window=0', prefix], { input: `${kept.join('\n')}\n` });
  // Git does not store again what it finds in a pack. So the pack is hidden first, and then the scans are looked for.
  const hidden = path.join(path.dirname(index), `tmp_${path.basename(index, '.idx')}`);
  fs.renameSync(index, hidden);
  if (!isUndisturbed()) return fs.renameSync(hidden, index);
  const beside = ['pack', 'rev'].map((ending) => index.replace(/idx$/, ending));
  await Promise.all([hidden, ...beside].map((file) => fs.promises.rm(file, { force: true })));
}

/** Of every branch of every log, subagents' and damaged ones too. It throws if one cannot be read. */
async function versionsInLogs(ripgrep: string, folder: string): Promise<string> {
  const flags = ['--no-config', '-uuu', '--text', '--follow', '--only-matching', '--no-filename'];
  const args = [...flags, '--glob=*.jsonl', '--regexp="[0-7]+:[0-9a-f]{40}"', '--', folder];
  try {
    return (await promisify(execFile)(ripgrep, args, { maxBuffer: 2 ** 28, windowsHide: true })).stdout;
  } catch (error) {
    const NO_MATCH = 1;
    if ((error as { code?: unknown }).code === NO_MATCH) return '';
    throw error;
  }
}

function* idsIn(text: string): Iterable<string> {
  for (const [id] of text.matchAll(/\b[0-9a-f]{40}\b/g)) yield id;
}

function indexesOf(git: ShadowGit): string[] {
  return namesIn(path.join(git.folder, 'indexes'), /^[\w-]{16}$/);
}

function identityOf(file: string): string {
  const { ino, mtimeMs } = statOf(file) ?? {};
  return `${file} ${ino} ${mtimeMs}`;
}

function stampOf(git: ShadowGit): string {
  return path.join(git.folder, 'pruned');
}

/** As whole paths. */
function namesIn(folder: string, pattern: RegExp): string[] {
  const names = statOf(folder) ? fs.readdirSync(folder) : [];
  return names.filter((name) => pattern.test(name)).map((name) => path.join(folder, name));
}
