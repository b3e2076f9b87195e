// What a set-up made for Claude Code may hold that has no effect here. Only /doctor looks.
import path from 'node:path';
import { isObject, type Values } from '../protocol/values';
import { statOf } from '../workspace/disk';
import { jsonLine, type ConfigProblem } from './config-problems';
import type { SettingsSource } from './settings/settings';
import { visibleNamesIn, skillFileIn } from './skills/search';

const KEYS_BY_KIND = {
  'true or false':
    'allowManagedHooksOnly allowManagedPermissionRulesOnly autoMemoryEnabled disableAllHooks ' +
    'disableSkillShellExecution skipDangerousModePermissionPrompt sandbox.enabled ' +
    'permissions.blockReadsOutsideWorkingDirectories permissions.blockWritesOutsideWorkingDirectories',
  'a string':
    'apiKeyHelper autoMemoryDirectory claudeMd disableAutoMode effortLevel model permissions.defaultMode ' +
    'permissions.disableAutoMode permissions.disableBypassPermissionsMode',
  'a list': 'allowedHttpHookUrls allowedMcpServers deniedMcpServers',
  'an object': 'autoMode enabledPlugins env permissions sandbox skillOverrides',
  // Their readers take more than one kind, or report a wrong one themselves.
  anything:
    '$schema claudeMdExcludes disabledMcpjsonServers hooks ' +
    'permissions.additionalDirectories permissions.allow permissions.ask permissions.deny',
};
/** Every key of a settings file that Redline reads. */
export const SETTING_KINDS = new Map(
  Object.entries(KEYS_BY_KIND).flatMap(([kind, keys]) => keys.split(' ').map((key) => [key, kind] as const)),
);
const SECTIONS = ['permissions', 'sandbox'];
const NOT_FROM_A_REPOSITORY = ['apiKeyHelper', 'autoMode', 'claudeMd', 'skipDangerousModePermissionPrompt'];
const MANAGED_ONLY = ['allowManagedHooksOnly', 'allowManagedPermissionRulesOnly'];

export async function ignoredSettings(source: SettingsSource): Promise<ConfigProblem[]> {
  const { file, values, broken } = source;
  const problems: ConfigProblem[] = [];
  for (const [at, value] of broken || !file ? [] : keysIn(values)) {
    const why = whyIgnored(at.join('.'), value, source);
    const cause = `"${at.join('.')}" is ignored: ${why}`;
    if (why) problems.push({ level: 'warning', file, line: await jsonLine(file, at), cause });
  }
  return problems;
}

/** `folders` are `.claude` folders. */
export function ignoredFiles(folders: string[]): ConfigProblem[] {
  const warning = (file: string, cause: string): ConfigProblem => ({ level: 'warning', file, cause });
  const unsupported = folders.map((folder) => path.join(folder, 'output-styles'));
  const misplaced = folders
    .map((folder) => path.join(folder, 'skills'))
    .flatMap((skills) => visibleNamesIn(skills).map((name) => path.join(skills, name)))
    .filter((place) => (statOf(place)?.isFile() ? /(?<!readme)\.md$/i.test(place) : !skillFileIn(place)));
  return [
    ...unsupported.filter(statOf).map((file) => warning(file, 'Redline does not support this, and ignores it.')),
    ...misplaced.map((file) => warning(file, 'This is not loaded. A skill lies in skills/<name>/SKILL.md.')),
  ];
}

function keysIn(values: Values): [string[], unknown][] {
  return Object.entries(values).flatMap(([key, value]): [string[], unknown][] =>
    SECTIONS.includes(key) && isObject(value)
      ? Object.entries(value).map(([inner, part]) => [[key, inner], part])
      : [[[key], value]],
  );
}

function whyIgnored(key: string, value: unknown, { scope, fromRepository }: SettingsSource): string | undefined {
  const kind = SETTING_KINDS.get(key);
  if (!kind) return 'Redline does not support it.';
  if (fromRepository && NOT_FROM_A_REPOSITORY.includes(key)) return 'a repository cannot set it.';
  if (scope !== 'managed' && MANAGED_ONLY.includes(key)) return 'only managed settings can set it.';
  return kind === 'anything' || kind === kindOf(value) ? undefined : `it must be ${kind}.`;
}

function kindOf(value: unknown): keyof typeof KEYS_BY_KIND {
  if (typeof value === 'boolean') return 'true or false';
  if (typeof value === 'string') return 'a string';
  if (Array.isArray(value)) return 'a list';
  return isObject(value) ? 'an object' : 'anything';
}
