import fs from 'node:fs';
import path from 'node:path';
import type { SettingsScope, TrustItem } from '../../protocol/permissions';
import type { Values } from '../../protocol/values';
import type { TrustStore } from '../../store/trust';
import { stampOf } from '../../workspace/disk';
import { mainCheckoutOf } from '../../workspace/git';
import { realPath } from '../../workspace/paths';
import { parseSettings, readSettingsFile, type SettingsFile } from './file';
import { hasManagedRulesOnly, Settings, type SettingsSource } from './settings';
import { allowRuleItem, mcpItems, settingsItems } from './trust';

export interface SettingsPlaces {
  claudeHome: string;
  /** Absent when no folder is open. */
  projectFolder?: string;
  /** The default is the system's. */
  managedFolder?: string;
  /** Flags, in the shape of a settings file. */
  commandLine?: Values;
  trust: TrustStore;
  /** In Restricted Mode none of the repository's files is read. */
  restricted: () => boolean;
}

type Place = [scope: SettingsScope, file: string];

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

export function localSettingsFile(folder: string): string {
  return path.join(folder, '.claude', 'settings.local.json');
}

/** Reads from disk, never through the change set, so that a staged edit can grant nothing. */
export class SettingsLoader {
  readonly managedFolder: string;
  private readonly managedFile: string;
  private readonly dropInFolder: string;
  private readonly mcpFile?: string;
  private readonly userFile: string;
  private readonly repositoryFiles: Place[];
  private cached?: { stamp: string; settings: Promise<Settings> };

  constructor(private readonly places: SettingsPlaces) {
    const { claudeHome, projectFolder: folder, managedFolder } = places;
    this.managedFolder = managedFolder ?? MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code';
    this.managedFile = path.join(this.managedFolder, 'managed-settings.json');
    this.dropInFolder = path.join(this.managedFolder, 'managed-settings.d');
    this.mcpFile = folder && path.join(folder, '.mcp.json');
    this.userFile = path.join(claudeHome, 'settings.json');
    const localFolders = folder ? [...new Set([mainCheckoutOf(folder) ?? folder, folder])] : [];
    this.repositoryFiles = localFolders.map((each) => ['local', localSettingsFile(each)]);
    // With the home folder open, the project's file is the user's own.
    if (folder && realPath(path.join(folder, '.claude')) !== realPath(claudeHome))
      this.repositoryFiles.push(['project', path.join(folder, '.claude', 'settings.json')]);
  }

  /** Costs one `stat` a file while nothing has changed, so ask each time rather than keep the answer. */
  load(): Promise<Settings> {
    const { projectFolder, trust, restricted } = this.places;
    const readsRepository = projectFolder !== undefined && !restricted();
    const files: Place[] = [
      ...this.managedFiles(),
      ...(readsRepository ? this.repositoryFiles : []),
      ['user', this.userFile],
    ];
    const mcpFile = readsRepository ? this.mcpFile : undefined;
    const stamp = [...files.map(([, file]) => file), mcpFile ?? [], trust.file].flat().map(stampOf).join();
    if (this.cached?.stamp !== stamp) this.cached = { stamp, settings: this.read(files, mcpFile) };
    return this.cached.settings;
  }

  /** A later drop-in overrides an earlier one, and all of them the main file. */
  private managedFiles(): Place[] {
    const folder = this.dropInFolder;
    const main: Place = ['managed', this.managedFile];
    try {
      const names = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => /^[^.].*\.json$/.test(name)) : [];
      return [main, ...names.sort().map((name): Place => ['managed', path.join(folder, name)])].reverse();
    } catch {
      return [['managed', folder], main]; // Reading it as a file fails too, and is reported.
    }
  }

  private async read(places: Place[], mcpPath: string | undefined): Promise<Settings> {
    const { commandLine, trust } = this.places;
    const files = (await Promise.all(places.map((place) => readSettingsFile(...place)))).filter((file) => !!file);
    const managedCount = files.filter((file) => file.scope === 'managed').length;
    if (commandLine) files.splice(managedCount, 0, parseSettings('commandLine', '', JSON.stringify(commandLine)));

    const approved = trust.approved();
    const untrusted: TrustItem[] = [];
    const judge = (file: SettingsFile, itemsOf: (file: SettingsFile) => TrustItem[]): SettingsSource => {
      const fromRepository = file.scope === 'project' || file.scope === 'local';
      const items = fromRepository && !file.broken ? itemsOf(file) : [];
      const waiting = items.filter((item) => !approved.has(item.fingerprint));
      untrusted.push(...waiting);
      return { ...file, fromRepository, trusted: !file.broken && waiting.length === 0 };
    };
    const sources = files.map((file) => judge(file, settingsItems));
    const mcp = mcpPath === undefined ? undefined : await readSettingsFile('project', mcpPath);

    const managedOnly = hasManagedRulesOnly(sources);
    const rules = sources
      .filter(({ scope }) => !managedOnly || scope === 'managed')
      .flatMap(({ rules, trusted, file }) =>
        rules.filter(
          ({ verdict, text }) => trusted || verdict !== 'allow' || approved.has(allowRuleItem(file, text).fingerprint),
        ),
      );
    return new Settings(sources, rules, untrusted, mcp && judge({ ...mcp, rules: [] }, mcpItems));
  }
}
