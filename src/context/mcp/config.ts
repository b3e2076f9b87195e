import fs from 'node:fs';
import path from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import picomatch from 'picomatch';
import * as z from 'zod';
import type { McpScope, McpStatus } from '../../protocol/mcp';
import { isObject, type Values } from '../../protocol/values';
import { messageOf } from '../../protocol/wording';
import { readDecoded } from '../../workspace/disk';
import { mainCheckoutOf } from '../../workspace/git';
import { JSON_OPTIONS } from '../settings/file';
import type { Settings } from '../settings/settings';
import { parseDefinition, qualified, type Definition } from './definition';

/** The servers of one enabled plugin. */
export interface PluginServers {
  plugin: string;
  file: string;
  /** What a `.mcp.json` holds, with or without `mcpServers` around it. */
  values: Values;
  /** Such as CLAUDE_PLUGIN_ROOT. They are expanded, and set for the process. */
  variables?: Record<string, string>;
}

export interface McpPlaces {
  /** `~/.claude.json` */
  userFile: string;
  managedFolder: string;
  /** Absent when no folder is open. */
  folder?: string;
  /** From `--mcp-config`: each a file or JSON. With `only`, no other server counts. */
  flags?: { configs: string[]; only: boolean };
  restricted: () => boolean;
}

export interface ServerEntry {
  name: string;
  scope: McpScope;
  file: string;
  /** Where it stands in its file. */
  keys: string[];
  variables?: Record<string, string>;
  definition?: Definition;
  warnings: string[];
  /** What keeps it from starting. */
  held?: { state: 'failed' | 'disabled' | 'untrusted' | 'blocked'; error?: string };
}

type Source = Pick<ServerEntry, 'scope' | 'file' | 'keys' | 'variables'> & { values: Values; prefix?: string };

const matchers = z.array(
  z.object({
    serverName: z.string().optional(),
    serverCommand: z.array(z.string()).optional(),
    serverUrl: z.string().optional(),
  }),
);

/** The names under which `~/.claude.json` may know a folder. The last is the one for the whole repository. */
export function projectKeys(folder: string | undefined): string[] {
  const folders = folder ? [folder, mainCheckoutOf(folder) ?? folder] : [];
  return [...new Set(folders.map((each) => each.replaceAll(path.sep, '/')))];
}

export function valueUnder(values: unknown, keys: string[]): unknown {
  return keys.reduce((value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined), values);
}

export function serverKeysIn(values: Values): string[] {
  return 'mcpServers' in values ? ['mcpServers'] : [];
}

class JsonMistake extends Error {
  constructor(
    cause: string,
    readonly line: number,
  ) {
    super(`Line ${line}: ${cause.toLowerCase()}.`);
  }
}

export function parseObject(text: string): Values {
  try {
    // `~/.claude.json` can hold megabytes and is read with each message. This is many times faster.
    const strict: unknown = JSON.parse(text);
    if (isObject(strict)) return strict;
  } catch {
    // It has comments, or a mistake to be located.
  }
  const errors: ParseError[] = [];
  const values: unknown = parse(text, errors, JSON_OPTIONS) ?? {};
  const [first] = errors;
  if (!first && isObject(values)) return values;
  const cause = first ? printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&') : 'An object is expected';
  throw new JsonMistake(cause, text.slice(0, first?.offset ?? 0).split('\n').length);
}

/** One entry a name: that of the strongest source, whole. */
export async function loadServers(
  { userFile, managedFolder, folder, flags, restricted }: McpPlaces,
  settings: Settings,
  plugins: PluginServers[],
): Promise<{ entries: ServerEntry[]; problems: McpStatus['problems'] }> {
  const problems: McpStatus['problems'] = [];
  const read = async (file: string, text: () => Promise<string>): Promise<Values> => {
    try {
      return parseObject(await text());
    } catch (error) {
      const line = error instanceof JsonMistake ? error.line : undefined;
      problems.push({ text: `The servers in ${file || '--mcp-config'} are left out. ${messageOf(error)}`, file, line });
      return {};
    }
  };
  const user = await read(userFile, async () => (await textOf(userFile)) ?? '');
  const projects = projectKeys(folder).map((key) => ['projects', key]);
  const sources: Source[] = [];
  const managedFile = path.join(managedFolder, 'managed-mcp.json');
  // Even one that cannot be read shuts the others out.
  const isManaged = fs.existsSync(managedFile);
  if (isManaged) {
    const values = await read(managedFile, async () => (await textOf(managedFile)) ?? '');
    sources.push({ scope: 'managed', file: managedFile, values, keys: serverKeysIn(values) });
  }
  for (const config of flags?.configs ?? []) {
    const file = config.trimStart().startsWith('{') ? '' : path.resolve(folder ?? '', config);
    const values = await read(file, async () => (file ? ((await textOf(file)) ?? missing()) : config));
    sources.push({ scope: 'commandLine', file, values, keys: serverKeysIn(values) });
  }
  if (!flags?.only) {
    const { mcp } = settings;
    for (const keys of projects)
      sources.push({ scope: 'local', file: userFile, values: user, keys: [...keys, 'mcpServers'] });
    if (mcp?.broken) problems.push(...mcp.problems.map(({ text }) => ({ text, file: mcp.file, ofSettings: true })));
    else if (mcp)
      sources.push({ scope: 'project', file: mcp.file, values: mcp.values, keys: serverKeysIn(mcp.values) });
    sources.push({ scope: 'user', file: userFile, values: user, keys: ['mcpServers'] });
    for (const { plugin, ...rest } of plugins)
      sources.push({ ...rest, scope: 'plugin', prefix: `plugin:${plugin}:`, keys: serverKeysIn(rest.values) });
  }

  const listed = (key: string): unknown[] => projects.flatMap((keys) => valueUnder(user, [...keys, key]));
  const heldBack = ({ name, scope, file, definition }: ServerEntry): ServerEntry['held'] => {
    if (isManaged && scope !== 'managed')
      return { state: 'blocked', error: `Only the servers in ${managedFile} may run.` };
    if (
      scope === 'project' &&
      settings.untrusted.some((item) => item.file === file && item.text.startsWith(`${name}:`))
    )
      return { state: 'untrusted' };
    if (restricted()) return { state: 'blocked', error: 'No server runs in Restricted Mode.' };
    const refusals = [...listed('disabledMcpjsonServers'), ...settings.list('disabledMcpjsonServers', 'any')];
    if (scope === 'project' && refusals.includes(name))
      return { state: 'blocked', error: 'It is listed in disabledMcpjsonServers.' };
    if (definition && !isPermitted(name, definition, settings))
      return { state: 'blocked', error: 'allowedMcpServers or deniedMcpServers in the settings rules it out.' };
    return listed('disabledMcpServers').includes(name) ? { state: 'disabled' } : undefined;
  };

  const winners = new Map<string, ServerEntry>();
  for (const { values, prefix = '', ...source } of sources) {
    const servers = valueUnder(values, source.keys) ?? {};
    if (!isObject(servers))
      problems.push({ text: `In ${source.file}, mcpServers is not an object.`, file: source.file });
    for (const [key, raw] of Object.entries(isObject(servers) ? servers : {})) {
      if (key === '$schema') continue;
      const { error, ...parsed } = parseDefinition(raw);
      const entry: ServerEntry = { ...source, ...parsed, name: prefix + key, keys: [...source.keys, key] };
      entry.held = heldBack(entry) ?? (error ? { state: 'failed', error } : undefined);
      const winner = winners.get(qualified(entry.name));
      // Until it is trusted, a repository cannot displace the user's own server.
      if (!winner || winner.held?.state === 'untrusted') winners.set(qualified(entry.name), entry);
      else if (winner.name !== entry.name)
        winner.warnings.push(`It hides "${entry.name}", whose tools have its names.`);
    }
  }
  return { entries: [...winners.values()].sort((a, b) => a.name.localeCompare(b.name, 'en')), problems };
}

function isPermitted(name: string, definition: Definition, settings: Settings): boolean {
  const matches = ({ serverName, serverCommand, serverUrl }: z.infer<typeof matchers>[number]): boolean =>
    serverName === name ||
    (definition.type === 'stdio'
      ? JSON.stringify(serverCommand) === JSON.stringify([definition.command, ...definition.args])
      : Boolean(serverUrl) && picomatch.isMatch(definition.url, serverUrl!, { bash: true, dot: true }));
  return (
    settings.all('allowedMcpServers', matchers, 'any').every(({ value }) => value.some(matches)) &&
    !settings.all('deniedMcpServers', matchers, 'any').some(({ value }) => value.some(matches))
  );
}

async function textOf(file: string): Promise<string | undefined> {
  return (await readDecoded(file))?.text;
}

function missing(): never {
  throw new Error('There is no such file.');
}
