import type { FileWatch } from '../workspace/file-watch';
import type { Paths } from '../workspace/paths';
import { changedFileItems } from './changed-files';
import { treeItems } from './file-tree';
import type { GitAnswers } from './git/answers';
import { gitItems } from './git/state';
import { instructionSource } from './instructions/instructions';
import { memoryItems } from './memory';
import type { SettingsLoader } from './settings/loader';
import { afterUserOnly, withoutLongWait, type ContextSource, type Guard } from './source';
import { surroundingsItems } from './surroundings';

/** What the sources read from. */
export interface ContextPlaces {
  paths: Paths;
  fileWatch: FileWatch;
  git: GitAnswers;
  claudeHome: string;
  env: NodeJS.ProcessEnv;
  settings: SettingsLoader;
  /** False in Restricted Mode. */
  trusted: () => boolean;
  guard: () => Promise<Guard>;
  warn: (text: string) => void;
  /** How long a request waits for git and the file tree. */
  waitMs?: number;
}

const DEFAULT_WAIT_MS = 100;

/** L2 and L4 for one conversation, in the order in which they are sent. */
export function contextSources(places: ContextPlaces): ContextSource[] {
  return [...readingSources(places), (request) => changedFileItems(places, request)];
}

/** Those that use nothing up, so that their findings can be thrown away. */
export function readingSources(places: ContextPlaces): ContextSource[] {
  const { paths, waitMs = DEFAULT_WAIT_MS } = places;
  return [
    instructionSource(places),
    afterUserOnly((request) => memoryItems(places, request)),
    () => surroundingsItems(paths),
    withoutLongWait((request) => gitItems(places, request), waitMs),
    withoutLongWait((request) => treeItems(places, request), waitMs),
  ];
}
