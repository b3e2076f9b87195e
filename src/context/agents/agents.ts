import fs from 'node:fs/promises';
import path from 'node:path';
import { EFFORTS, type Effort } from '../../protocol/models';
import type { TrustItem } from '../../protocol/permissions';
import { messageOf, shortened } from '../../protocol/wording';
import type { ContextItem } from '../../store/entries';
import type { TrustStore } from '../../store/trust';
import { statOf } from '../../workspace/disk';
import { repositoryOf } from '../../workspace/git';
import { isInside, realPath, type Paths } from '../../workspace/paths';
import { fieldLine, type ConfigProblem } from '../config-problems';
import { parseFrontmatter, type Frontmatter } from '../frontmatter';
import { parseHooks, type Hook } from '../hooks/hooks';
import { withVariables } from '../plugins';
import { trustItem } from '../settings/trust';
import { reminder } from '../tags';
import { readText } from '../text-file';
import { BUILT_IN_AGENTS } from './built-in';

export interface AgentDefinition {
  name: string;
  description: string;
  prompt: string;
  /** Absent for a built-in agent. */
  file?: string;
  /** Absent when it has every tool. */
  tools?: string[];
  toolsLine?: number;
  disallowedTools?: string[];
  model?: string;
  effort?: Effort;
  maxTurns?: number;
  background?: boolean;
  isolated?: boolean;
  /** Whatever the mode, it neither edits nor runs a command that could write. */
  readOnly?: boolean;
  omitsInstructions?: boolean;
  /** Their texts go with its task. */
  skills?: string[];
  /** A repository's are left out until they are trusted. */
  hooks?: Hook[];
}

export interface AgentCatalog {
  /** Sorted by name. */
  agents: AgentDefinition[];
  problems: ConfigProblem[];
  untrusted: TrustItem[];
}

/** A folder of agent files, or one such file. Its agents are called `prefix:name`. */
export interface AgentRoot {
  path: string;
  prefix?: string;
  /** A plugin's, such as `CLAUDE_PLUGIN_ROOT`. */
  variables?: Record<string, string>;
}

export interface AgentPlaces {
  paths: Paths;
  claudeHome: string;
  managedFolder: string;
  trust?: TrustStore;
  /** False in Restricted Mode. */
  trusted: () => boolean;
  /** Those of plugins, which lose every clash. */
  extraRoots?: () => Promise<AgentRoot[]>;
}

const KEY = 'agents';
const MAX_DESCRIPTION_CHARACTERS = 1536;
const MAX_DEPTH = 5;
const FIELDS = (
  'name description tools disallowedTools model effort maxTurns background isolation permissionMode omitClaudeMd ' +
  'color hooks skills'
).split(' ');

/** Reads the files afresh, from disk only. A broken one costs nothing but itself. */
export async function loadAgents(places: AgentPlaces): Promise<AgentCatalog> {
  const found = new Map<string, AgentDefinition>();
  const problems: ConfigProblem[] = [];
  const untrusted: TrustItem[] = [];
  const own = [path.join(places.managedFolder, '.claude'), places.claudeHome].map((folder) =>
    realPath(path.join(folder, 'agents')),
  );
  for (const root of await rootsOf(places)) {
    const here = new Set<string>();
    for (const file of await markdownFiles(root.path)) {
      try {
        const { hooksText, ...agent } = await readAgent(file, root, problems);
        const name = root.prefix ? `${root.prefix}:${agent.name}` : agent.name;
        if (here.has(name)) throw new Error(`${found.get(name)?.file} has the name "${name}" too.`);
        here.add(name);
        if (found.has(name)) continue;
        const item = hooksText && !own.includes(root.path) && trustItem(file, `Hooks of the agent ${name}`, hooksText);
        const waits = item && !places.trust?.approved().has(item.fingerprint);
        if (waits) untrusted.push(item);
        found.set(name, { ...agent, name, hooks: waits ? [] : agent.hooks });
      } catch (error) {
        problems.push({ level: 'error', file, line: 1, cause: `This agent is not loaded. ${messageOf(error)}` });
      }
    }
  }
  const agents = [...found.values(), ...BUILT_IN_AGENTS.filter(({ name }) => !found.has(name))];
  return { agents: agents.sort((first, second) => (first.name < second.name ? -1 : 1)), problems, untrusted };
}

/** The built-in agents are in the tool's description, so a user with no others is sent nothing. */
export function agentItems({ agents }: AgentCatalog, sent: ReadonlyMap<string, string>): ContextItem[] {
  const lines = agents
    .filter(({ file }) => file)
    .map(({ name, description }) => `- ${name}: ${shortened(description, MAX_DESCRIPTION_CHARACTERS)}`);
  if (lines.length === 0 && !sent.has(KEY)) return [];
  const text = reminder(`More types for the Agent tool:\n${lines.join('\n') || 'none'}`);
  return [{ key: KEY, layer: 4, label: 'Agents', why: 'Only named until one is started', text }];
}

/** Strongest first. */
async function rootsOf({ paths, claudeHome, managedFolder, trusted, extraRoots }: AgentPlaces): Promise<AgentRoot[]> {
  const folders = [path.join(managedFolder, '.claude')];
  if (trusted() && paths.roots.length > 0) {
    const top = repositoryOf(paths.folder) ?? paths.folder;
    for (let folder = paths.folder; isInside(top, folder); folder = path.dirname(folder)) {
      folders.push(path.join(folder, '.claude'));
      if (folder === top) break;
    }
  }
  const own = new Set([...folders, claudeHome].map((folder) => realPath(path.join(folder, 'agents'))));
  return [...[...own].map((folder) => ({ path: folder })), ...((await extraRoots?.()) ?? [])];
}

/** Follows links, since agents are often linked in from a repository of dotfiles. */
async function markdownFiles(place: string, depth = 0): Promise<string[]> {
  const stats = statOf(place);
  if (!stats?.isDirectory()) return stats && /\.md$/i.test(place) ? [place] : [];
  const names = depth < MAX_DEPTH ? await fs.readdir(place).catch((): string[] => []) : [];
  const visible = names.filter((name) => !name.startsWith('.') && name !== 'node_modules').sort();
  return (await Promise.all(visible.map((name) => markdownFiles(path.join(place, name), depth + 1)))).flat();
}

async function readAgent(
  file: string,
  { variables }: AgentRoot,
  problems: ConfigProblem[],
): Promise<AgentDefinition & { hooksText?: string }> {
  const saved = (await readText(file)) ?? '';
  const fields = await parseFrontmatter(saved);
  const [name, description] = ['name', 'description'].map((key) => fields.text(key)?.trim());
  if (!name || !description) throw new Error('It needs a name and a description, between two lines of "---".');
  if (/[:\n]/.test(name)) throw new Error('Its name cannot hold a colon or a line break.');
  const ignore = (key: string, why: string): void => {
    problems.push({ level: 'warning', file, line: fieldLine(saved, key), cause: `"${key}" is ignored: ${why}` });
  };
  const oneOf = <Value extends string>(key: string, values: readonly Value[]): Value | undefined => {
    const given = fields.text(key)?.trim();
    const value = values.find((each) => each === given);
    if (given && !value) ignore(key, `Redline takes only ${values.join(', ')}.`);
    return value;
  };
  for (const key of Object.keys(fields.values)) if (!FIELDS.includes(key)) ignore(key, 'Redline does not support it.');
  const maxTurns = Number(fields.text('maxTurns') ?? Infinity);
  if (!(maxTurns >= 1)) ignore('maxTurns', 'it must be a number from 1 up.');
  if (variables && fields.values.hooks) ignore('hooks', "a plugin's agent cannot have any.");
  const set = await parseHooks(variables ? undefined : fields.values.hooks, { file }, () => fieldLine(saved, 'hooks'));
  problems.push(...set.problems);
  return {
    name,
    description,
    hooks: set.hooks.map((hook) => (hook.event === 'Stop' ? { ...hook, event: 'SubagentStop' } : hook)),
    hooksText: set.hooks.length > 0 ? JSON.stringify(fields.values.hooks) : undefined,
    file,
    prompt: withVariables(fields.body.trim(), variables ?? {}),
    tools: toolNames(fields, 'tools'),
    toolsLine: fieldLine(saved, 'tools'),
    disallowedTools: toolNames(fields, 'disallowedTools'),
    skills: fields.list('skills', /[,\s]/),
    model: fields.text('model')?.trim(),
    effort: oneOf('effort', EFFORTS),
    maxTurns: maxTurns >= 1 ? maxTurns : undefined,
    background: fields.flag('background'),
    isolated: oneOf('isolation', ['worktree']) !== undefined,
    // Any other mode could loosen the conversation's.
    readOnly: oneOf('permissionMode', ['plan', 'default']) === 'plan',
    omitsInstructions: fields.flag('omitClaudeMd'),
  };
}

/** A specifier, as in `Bash(git *)`, stands for the whole tool. */
function toolNames(fields: Frontmatter, key: string): string[] | undefined {
  return fields.list(key, /[,\s]/)?.map((entry) => entry.replace(/\(.*/s, ''));
}
