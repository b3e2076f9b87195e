import path from 'node:path';
import * as z from 'zod';
import { messageOf } from '../protocol/wording';
import type { ContextItem } from '../store/entries';
import { mainCheckoutOf } from '../workspace/git';
import { hashOf } from '../workspace/hash';
import { realPath, type Paths } from '../workspace/paths';
import type { Settings } from './settings/settings';
import type { ContextRequest } from './source';
import type { ContextPlaces } from './sources';
import { reminder } from './tags';
import { readText } from './text-file';

const INDEX_LINES = 200;
const INDEX_BYTES = 25_000;
const MAX_NAME_CHARACTERS = 200;

type MemoryPlaces = Pick<ContextPlaces, 'paths' | 'claudeHome' | 'env'>;

/** The permission policy asks before every call. */
const folders = new WeakMap<Settings, string | undefined>();

/** Where the agent keeps its notes on this repository, which its worktrees share. Absent when memory is off. */
export function memoryFolder(settings: Settings, places: MemoryPlaces): string | undefined {
  if (!folders.has(settings)) folders.set(settings, findFolder(settings, places));
  return folders.get(settings);
}

function findFolder(settings: Settings, { paths, claudeHome, env }: MemoryPlaces): string | undefined {
  if (/^(1|true)$/i.test(env.CLAUDE_CODE_DISABLE_AUTO_MEMORY ?? '')) return undefined;
  if (settings.value('autoMemoryEnabled', z.boolean(), 'any') === false) return undefined;
  const chosen = settings.value('autoMemoryDirectory', z.string().min(1), 'trusted');
  if (chosen) return paths.resolve(chosen).real;
  return realPath(path.join(claudeHome, 'projects', projectName(paths), 'memory'));
}

function projectName({ folder }: Paths): string {
  const project = mainCheckoutOf(folder) ?? folder;
  const name = project.replace(/[^a-z0-9]/gi, '-');
  return name.length > MAX_NAME_CHARACTERS ? `${name.slice(0, MAX_NAME_CHARACTERS)}-${hashOf(project)}` : name;
}

export async function memoryItems(places: ContextPlaces, { sent, seen }: ContextRequest): Promise<ContextItem[]> {
  const folder = memoryFolder(await places.settings.load(), places);
  if (!folder) return [];
  const guide = reminder(
    `Your memory of this project is ${folder}. When you learn something lasting that the code and git do not show ` +
      '(a preference, a correction, a hard-won fact), Write it to a topic file there and give it one line in MEMORY.md, ' +
      'the index that later conversations start with. Correct what has gone stale. No secrets.',
  );
  const items: ContextItem[] = [
    { key: 'memoryGuide', layer: 4, label: 'How to keep memory', why: 'Auto memory is on', text: guide },
  ];
  const file = places.paths.resolve('MEMORY.md', folder);
  if (!(await places.guard()).mayReveal(file)) return items;
  const index = await readText(file.real).catch((error: unknown) =>
    places.warn(`${file.named} is left out. ${messageOf(error)}`),
  );
  const wasSent = sent.has('memory');
  // The agent need not be told what it wrote itself.
  if (wasSent ? index && seen.get(file.real) === hashOf(index) : !index?.trim()) return items;
  const text = reminder(`MEMORY.md, your own notes, which may be out of date:\n\n${startOf(index ?? '') || '(empty)'}`);
  return [...items, { key: 'memory', layer: 4, label: 'MEMORY.md', file: file.real, why: "The agent's notes", text }];
}

function startOf(index: string): string {
  const whole = index.trim();
  const lines = whole.split('\n', INDEX_LINES).join('\n');
  const start = new TextDecoder().decode(Buffer.from(lines).subarray(0, INDEX_BYTES), { stream: true });
  return start === whole ? whole : `${start}\n[Cut at ${INDEX_LINES} lines or 25 KB. Move detail into topic files.]`;
}
