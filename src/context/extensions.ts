import path from 'node:path';
import * as z from 'zod';
import type { TrustItem } from '../protocol/permissions';
import { messageOf } from '../protocol/wording';
import type { TrustStore } from '../store/trust';
import { stampOf } from '../workspace/disk';
import { isInside, realPath, type Paths } from '../workspace/paths';
import type { ConfigProblem } from './config-problems';
import { parseHooks, type HookEvent, type HookSet } from './hooks/hooks';
import { installedPluginsFile, readPlugins, type Plugin } from './plugins';
import type { SettingsLoader } from './settings/loader';
import type { Settings } from './settings/settings';
import { trustItem } from './settings/trust';
import { findSkills, skillFoldersAbove } from './skills/search';
import { readSkill, type Skill, type SkillPlace } from './skills/skills';

export interface ExtensionPlaces {
  settings: SettingsLoader;
  paths: Paths;
  claudeHome: string;
  trust: TrustStore;
  restricted: () => boolean;
}

/** The plugins, and the hooks in force, for one state of the settings. */
export interface Configured extends HookSet {
  settings: Settings;
  plugins: Plugin[];
  /** Whether skills, agents and plugins may add hooks. */
  takesMoreHooks: boolean;
}

export interface SkillSet {
  /** Of a repository's skill, the rules and hooks that the user has yet to approve are left out. */
  skills: Skill[];
  untrusted: TrustItem[];
  problems: ConfigProblem[];
}

/** The hooks, plugins and skills on disk. A file is read again only when it has changed. */
export class Extensions {
  /** Those below a root that have skills of their own, and in which a file has been used. */
  readonly subfolders = new Set<string>();
  private readonly lookedBeside = new Set<string>();
  private cached?: { settings: Promise<Settings>; stamp: string; loading: Promise<Configured>; loaded?: Configured };
  private readonly skillFiles = new Map<string, { stamp: string; skill: Promise<Skill> }>();

  constructor(private readonly places: ExtensionPlaces) {}

  load(): Promise<Configured> {
    const settings = this.places.settings.load();
    const stamp = `${this.places.restricted()} ${stampOf(installedPluginsFile(this.places.claudeHome))}`;
    if (this.cached?.settings === settings && this.cached.stamp === stamp) return this.cached.loading;
    const entry: NonNullable<typeof this.cached> = {
      settings,
      stamp,
      loading: settings.then(async (current) => (entry.loaded = await this.read(current))),
    };
    return (this.cached = entry).loading;
  }

  /** For a caller that cannot wait. It says yes while a change is still being read. */
  mayHaveHooks(event: HookEvent): boolean {
    this.load().catch(() => {});
    return this.cached?.loaded?.hooks.some((hook) => hook.event === event) ?? true;
  }

  /** Takes in the skills of the folders between these files and their root. */
  lookBeside(files: Iterable<string>): void {
    for (const file of files) {
      if (this.lookedBeside.has(file)) continue;
      this.lookedBeside.add(file);
      for (const folder of skillFoldersAbove(file, this.places.paths.roots)) this.subfolders.add(folder);
    }
  }

  async skills(): Promise<SkillSet> {
    const { paths, claudeHome, restricted, trust, settings: loader } = this.places;
    const { plugins, settings } = await this.load();
    const own = [path.join(loader.managedFolder, '.claude'), claudeHome];
    const places = findSkills({
      own,
      projectFolders: restricted() ? [] : [...paths.roots, ...this.subfolders],
      plugins,
    });
    const set: SkillSet = { skills: [], untrusted: [], problems: [] };
    if (places.length === 0) return set;
    const approved = trust.approved();
    const overrides = settings.value('skillOverrides', z.record(z.string(), z.unknown()), 'any') ?? {};
    for (const place of places) {
      try {
        const skill = { ...(await this.skillAt(place)) };
        const winner = set.skills.find(({ name }) => name === skill.name);
        if (winner) {
          set.problems.push({ level: 'warning', file: skill.file, cause: `${winner.file} has its name, and wins.` });
          continue;
        }
        if (overrides[skill.name] === 'off') continue;
        if (overrides[skill.name] === 'name-only') skill.description = '';
        if (overrides[skill.name] === 'user-invocable-only') skill.forModel = false;
        const waiting = trustItemsOf(skill).filter(({ fingerprint }) => !approved.has(fingerprint));
        set.untrusted.push(...waiting);
        set.problems.push(...skill.problems);
        set.skills.push(waiting.length > 0 ? { ...skill, allowedTools: [], hooks: [] } : skill);
      } catch (error) {
        set.problems.push({ level: 'error', file: place.file, line: 1, cause: `It is left out. ${messageOf(error)}` });
      }
    }
    return set;
  }

  private skillAt(place: SkillPlace): Promise<Skill> {
    const real = realPath(place.file);
    if (place.repository && !(isInside(place.repository, real) && /\.md$/i.test(real)))
      throw new Error("A repository's link must lead to a Markdown file inside it.");
    const stamp = stampOf(place.file);
    if (this.skillFiles.get(place.file)?.stamp !== stamp)
      this.skillFiles.set(place.file, { stamp, skill: readSkill(place) });
    return this.skillFiles.get(place.file)!.skill;
  }

  private async read(settings: Settings): Promise<Configured> {
    const { claudeHome, paths, restricted } = this.places;
    const { plugins, problems } = await readPlugins(settings, claudeHome, paths.folder);
    const [off] = settings.all('disableAllHooks', z.boolean(), 'trusted');
    const managedOnly = settings.sources.some(
      ({ scope, values }) => scope === 'managed' && values.allowManagedHooksOnly === true,
    );
    // Only the administrator can switch off the administrator's hooks.
    const takesManaged = !restricted() && !(off?.value && off.source.scope === 'managed');
    const takesMoreHooks = takesManaged && !off?.value && !managedOnly;
    const hooks = takesMoreHooks ? plugins.flatMap((plugin) => plugin.hooks) : [];
    for (const { scope, file, values, trusted, broken } of settings.sources) {
      if (broken || values.hooks === undefined) continue;
      const set = await parseHooks(values.hooks, { file });
      problems.push(...set.problems);
      if (trusted && (scope === 'managed' ? takesManaged : takesMoreHooks)) hooks.push(...set.hooks);
    }
    return { settings, plugins, hooks, problems, takesMoreHooks };
  }
}

function trustItemsOf({ repository, file, name, allowedTools, hooksText }: Skill): TrustItem[] {
  if (!repository) return [];
  return [
    ...(allowedTools.length > 0 ? [trustItem(file, `Allowed during /${name}`, allowedTools.join(', '))] : []),
    ...(hooksText ? [trustItem(file, `Hooks of /${name}`, hooksText)] : []),
  ];
}
