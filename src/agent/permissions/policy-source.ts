import * as z from 'zod';
import type { SettingsLoader } from '../../context/settings/loader';
import { parseRule, type Rule } from '../../context/settings/rules';
import type { Settings } from '../../context/settings/settings';
import { realPath, type Paths } from '../../workspace/paths';
import type { Policy } from './policy';
import { RuleBook } from './rule-book';

export interface PolicySourceOptions {
  settings: SettingsLoader;
  paths: Paths;
  claudeHome: string;
  redlineHome: string;
  restricted: () => boolean;
}

/** What one conversation adds to the settings. */
export interface Additions extends Pick<Policy, 'mode' | 'directories' | 'readableFolders' | 'noteFolders'> {
  rules: string[];
}

const NOTHING: Additions = { mode: 'default', rules: [], directories: [], readableFolders: [], noteFolders: [] };
const yes = z.literal(true);

/** Turns the settings of the moment into a policy. The work is done again only when they have changed. */
export class PolicySource {
  private readonly compiled = new WeakMap<string[], { settings: Settings; roots: string[]; policy: Policy }>();

  constructor(readonly options: PolicySourceOptions) {}

  policyOf(settings: Settings, { rules, directories, ...additions }: Additions = NOTHING): Policy {
    const { paths, restricted } = this.options;
    let entry = this.compiled.get(rules);
    if (entry?.settings !== settings || entry.roots !== paths.roots) {
      entry = { settings, roots: paths.roots, policy: this.compile(settings, rules) };
      this.compiled.set(rules, entry);
    }
    const { policy } = entry;
    const allDirectories = [...new Set([...policy.directories, ...directories])];
    return { ...policy, ...additions, directories: allDirectories, readsOnly: restricted() };
  }

  private compile(settings: Settings, granted: string[]): Policy {
    const { paths, redlineHome, settings: loader } = this.options;
    const claudeHome = realPath(this.options.claudeHome);
    const isOn = (key: string): boolean => settings.value(key, yes, 'any') ?? false;
    const own = (settings.managedRulesOnly ? [] : granted).flatMap((text): Rule | [] => {
      const syntax = parseRule(text);
      return syntax ? { ...syntax, text, verdict: 'allow', scope: 'conversation', file: '' } : [];
    });
    const { folder, roots, home } = paths;
    return {
      ...NOTHING,
      paths,
      readsOnly: false,
      rules: new RuleBook([...settings.rules, ...own], { folder, roots, home, claudeHome }),
      directories: settings
        .list('permissions.additionalDirectories', 'trusted')
        .map((each) => paths.resolve(each).real),
      // A settings file may be a link into a repository of dotfiles.
      configuration: [redlineHome, claudeHome, loader.managedFolder, ...settings.sources.map(({ file }) => file)]
        .filter(Boolean)
        .map((place) => realPath(place)),
      wantsSandbox: isOn('sandbox.enabled'),
      blocksOutside: {
        reads: isOn('permissions.blockReadsOutsideWorkingDirectories'),
        writes: isOn('permissions.blockWritesOutsideWorkingDirectories'),
      },
    };
  }
}
