import path from 'node:path';
import * as z from 'zod';
import type { ContextItem } from '../../store/entries';
import { statOf } from '../../workspace/disk';
import { hashOf } from '../../workspace/hash';
import { isInside, isUntitled, withSlashes, type Paths } from '../../workspace/paths';
import type { ContextPlaces } from '../sources';
import type { ContextRequest, ContextSource } from '../source';
import { reminder } from '../tags';
import { Scan, type Instruction } from './scan';

const KEY = 'instructions:';
/** The basis of a file whose removal has been announced. */
const GONE = '';

/** L2. Every message looks at the files afresh; between steps, only newly touched files can add to them. */
export function instructionSource(places: ContextPlaces): ContextSource {
  const { paths, trusted } = places;
  let scan: Scan | undefined;
  let considered = 0;
  return async ({ afterUser, touched, sent }) => {
    if (afterUser || !scan) [scan, considered] = [await startScan(places), 0];
    else if (touched.size === considered) return [];
    const known = afterUser ? 0 : scan.found.size;
    for (const file of [...touched].slice(considered)) {
      if (trusted() && paths.inWorkspace(file) && !isUntitled(file))
        await scan.addFolders(statOf(file)?.isDirectory() ? file : path.dirname(file));
    }
    // All of them, since a folder that was just reached may hold rules for files touched earlier.
    for (const file of touched) await scan.addRulesFor(file);
    considered = touched.size;
    const items = [...scan.found.values()].slice(known).map((instruction) => itemOf(instruction, sent, paths));
    return afterUser ? [...removals(scan, sent, paths), ...items] : items;
  };
}

async function startScan(places: ContextPlaces): Promise<Scan> {
  const { paths, claudeHome, settings, trusted, warn } = places;
  const [current, guard] = await Promise.all([settings.load(), places.guard()]);
  const scan = new Scan({ paths, claudeHome, guard, warn, excludes: current.list('claudeMdExcludes', 'any') });
  await scan.addManaged(settings.managedFolder);
  for (const { value, source } of current.all('claudeMd', z.string().trim().min(1), 'own')) {
    const file = { named: source.file, real: source.file };
    if (source.scope === 'managed') scan.found.set(file.real, { file, text: value, why: "the organisation's policy" });
  }
  await scan.addUsers();
  if (trusted()) for (const root of paths.roots) await scan.addFolders(root);
  return scan;
}

function itemOf({ file, text, why }: Instruction, sent: ContextRequest['sent'], paths: Paths): ContextItem {
  const key = KEY + file.real;
  const label = paths.label(file.named);
  const edited = Boolean(sent.get(key));
  const lead = edited ? 'These replace the earlier instructions' : 'Follow these standing instructions';
  return {
    key,
    basis: hashOf(text),
    layer: 2,
    label: fromHome(label, paths),
    file: file.real,
    why: why[0]!.toUpperCase() + why.slice(1) + (edited ? '; sent again after an edit' : ''),
    text: reminder(`${lead} from ${label} (${why}):\n\n${text}`),
  };
}

/** In a narrow panel, a whole path would be cut before the file's name. */
function fromHome(label: string, { home }: Paths): string {
  return path.isAbsolute(label) && isInside(home, label) ? `~/${withSlashes(path.relative(home, label))}` : label;
}

function removals(scan: Scan, sent: ContextRequest['sent'], paths: Paths): ContextItem[] {
  return [...sent.keys()]
    .filter((key) => key.startsWith(KEY) && !scan.found.has(key.slice(KEY.length)))
    .map((key) => {
      const label = paths.label(key.slice(KEY.length));
      const text = reminder(`The instructions from ${label} no longer apply.`);
      return { key, basis: GONE, layer: 2, label, why: 'Removed since it was sent', text };
    });
}
