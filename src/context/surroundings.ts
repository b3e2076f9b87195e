import type { ContextItem } from '../store/entries';
import type { Paths } from '../workspace/paths';
import { reminder } from './tags';

const SYSTEM_NAMES: Record<string, string> = { darwin: 'macOS', win32: 'Windows', linux: 'Linux' };
const GIT_BASH = 'Git Bash, not cmd: write C:/folder/file and /dev/null, never nul';

export function surroundingsItems(paths: Paths): ContextItem[] {
  const [first, ...others] = paths.roots;
  const now = new Date();
  const localDate = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  const facts = [
    first ? `Project folder: ${first}` : 'No folder is open.',
    others.length > 0 && `Other workspace folders: ${others.join(', ')}`,
    `System: ${SYSTEM_NAMES[process.platform] ?? process.platform}, ${process.platform === 'win32' ? GIT_BASH : 'bash'}`,
  ];
  const text = reminder(facts.filter(Boolean).join('\n'));
  return [
    { key: 'surroundings', layer: 4, label: 'Folder and system', why: 'Where the agent works', text },
    { key: 'date', layer: 4, label: 'Date', why: 'Sent once a day', text: reminder(`Date: ${localDate}`) },
  ];
}
