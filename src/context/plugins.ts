import path from 'node:path';
import * as z from 'zod';
import { isObject, type Values } from '../protocol/values';
import { statOf } from '../workspace/disk';
import { isInside, realPath } from '../workspace/paths';
import { jsonLine, type ConfigProblem } from './config-problems';
import { parseHooks, type Hook } from './hooks/hooks';
import { readSettingsFile } from './settings/file';
import type { Settings } from './settings/settings';

export interface Plugin {
  name: string;
  root: string;
  variables: { CLAUDE_PLUGIN_ROOT: string; CLAUDE_PLUGIN_DATA: string };
  /** Folders or single files. */
  skills: string[];
  commands: string[];
  agents: string[];
  hooks: Hook[];
  /** As they are written, by the file that holds them. */
  servers: { file: string; values: Values }[];
}

export interface PluginSet {
  plugins: Plugin[];
  problems: ConfigProblem[];
}

const KNOWN_KEYS = [
  ...['name', 'skills', 'commands', 'agents', 'hooks', 'mcpServers'],
  // These describe a plugin to people, and ask nothing of Redline.
  ...['$schema', 'displayName', 'version', 'description', 'author', 'homepage', 'repository', 'license', 'keywords'],
];
const UNSUPPORTED_FILES = ['.lsp.json', 'output-styles', 'monitors', 'settings.json'];
const installSchema = z.object({ installPath: z.string(), projectPath: z.string().optional() });

export function installedPluginsFile(claudeHome: string): string {
  return path.join(claudeHome, 'plugins', 'installed_plugins.json');
}

/** Puts in the values of `${NAME}`. Any other name stays as it is. */
export function withVariables(text: string, variables: Record<string, string>): string {
  return text.replace(/\$\{([A-Z_]+)\}/g, (written, name: string) => variables[name] ?? written);
}

/** The plugins that are both enabled and installed. Redline installs none itself. */
export async function readPlugins(settings: Settings, claudeHome: string, folder: string): Promise<PluginSet> {
  const choices = settings
    .all('enabledPlugins', z.record(z.string(), z.unknown()), 'trusted')
    .flatMap(({ value, source }) => Object.entries(value).map(([id, on]) => [id, { on, file: source.file }] as const));
  const enabled = [...new Map(choices.reverse())].filter(([id, { on }]) => on && !id.endsWith('@builtin'));
  const set: PluginSet = { plugins: [], problems: [] };
  if (enabled.length === 0) return set;
  const installed = (await readJson(installedPluginsFile(claudeHome), set.problems))?.plugins;
  for (const [id, { file }] of enabled.sort(([a], [b]) => a.localeCompare(b))) {
    const root = installPath(isObject(installed) ? installed[id] : undefined, folder);
    if (root && statOf(root)?.isDirectory()) {
      set.plugins.push(await readPlugin(id, realPath(root), claudeHome, set.problems));
    } else {
      const cause = `The plugin ${id} is enabled, but not installed for this folder. Install it with Claude Code.`;
      set.problems.push({ level: 'warning', file, line: await jsonLine(file, ['enabledPlugins', id]), cause });
    }
  }
  return set;
}

/** Version 1 of the file has one install a plugin, and version 2 a list, some of them for one project only. */
function installPath(given: unknown, folder: string): string | undefined {
  const installs = [given].flat().flatMap((each) => installSchema.safeParse(each).data ?? []);
  const own = installs.find(({ projectPath }) => projectPath && isInside(realPath(projectPath), folder));
  return (own ?? installs.find(({ projectPath }) => !projectPath))?.installPath;
}

async function readPlugin(id: string, root: string, claudeHome: string, problems: ConfigProblem[]): Promise<Plugin> {
  const manifestFile = path.join(root, '.claude-plugin', 'plugin.json');
  const manifest = (await readJson(manifestFile, problems)) ?? {};
  const report = async (level: ConfigProblem['level'], key: string, cause: string): Promise<void> =>
    void problems.push({ level, file: manifestFile, line: await jsonLine(manifestFile, [key]), cause });
  const data = path.join(claudeHome, 'plugins', 'data', id.replace(/[^\w-]/g, '-'));
  const variables = { CLAUDE_PLUGIN_ROOT: root, CLAUDE_PLUGIN_DATA: data };

  const named = async (key: string, takesObjects = false): Promise<string[]> => {
    const places: string[] = [];
    for (const given of [manifest[key] ?? []].flat() as unknown[]) {
      const place = typeof given === 'string' && path.resolve(root, withVariables(given, variables));
      if (place && isInside(root, place) && statOf(place)) places.push(place);
      else if (!takesObjects || !isObject(given))
        await report('error', key, `"${key}" names ${JSON.stringify(given)}, which is no path in the plugin.`);
    }
    return places;
  };
  const replacing = async (key: string): Promise<string[]> => (manifest[key] ? named(key) : [path.join(root, key)]);
  /** The usual file, those that the manifest names, and what it holds itself. Each may lack its wrapper. */
  const sections = async (key: string, usual: string): Promise<Plugin['servers']> => {
    const found = [manifest[key]].flat().flatMap((values) => (isObject(values) ? { file: manifestFile, values } : []));
    for (const file of new Set([path.join(root, usual), ...(await named(key, true))])) {
      const values = await readJson(file, problems);
      if (values) found.push({ file, values });
    }
    return found.map(({ file, values }) => ({ file, values: isObject(values[key]) ? values[key] : values }));
  };

  for (const key of Object.keys(manifest).filter((each) => !KNOWN_KEYS.includes(each)))
    await report('warning', key, `Redline does not support "${key}" in a plugin, and ignores it.`);
  for (const file of UNSUPPORTED_FILES.map((name) => path.join(root, name)).filter(statOf))
    problems.push({ level: 'warning', file, cause: 'Redline does not support this part of a plugin.' });
  const hooks: Hook[] = [];
  for (const { file, values } of await sections('hooks', 'hooks/hooks.json')) {
    const set = await parseHooks(values, { file, variables });
    hooks.push(...set.hooks);
    problems.push(...set.problems);
  }
  return {
    name: typeof manifest.name === 'string' ? manifest.name : id.replace(/@[^@]*$/, ''),
    root,
    variables,
    skills: [path.join(root, 'skills'), ...(await named('skills'))],
    commands: await replacing('commands'),
    agents: await replacing('agents'),
    hooks,
    servers: await sections('mcpServers', '.mcp.json'),
  };
}

async function readJson(file: string, problems: ConfigProblem[]): Promise<Values | undefined> {
  const read = await readSettingsFile('user', file);
  if (!read?.broken) return read?.values;
  const { text = '', place } = read.problems[0] ?? {};
  const cause = text.slice(file.length).replace(/^(, line \d+:)? | Until .*$/gs, '');
  problems.push({ level: 'error', file, line: place?.line, cause: `This file is left out: ${cause}` });
  return undefined;
}
