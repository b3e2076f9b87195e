import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import type { Rule } from '../../context/settings/rules';
import { isUntitled, realPath, withSlashes } from '../../workspace/paths';

/** The folders that a path rule can start from. */
export interface Anchors {
  folder: string;
  roots: string[];
  home: string;
  claudeHome: string;
}

/** The rules of one source that start from the same place. They share a matcher so that `!` can undo an earlier one. */
interface Group {
  bases: string[];
  matcher: Ignore;
  rules: Rule[];
}

const DISK_IGNORES_CASE = process.platform === 'darwin' || process.platform === 'win32';
/** A name that only a wildcard matches. */
const ANY_CHILD = '\0';

/** Rules whose specifiers are gitignore patterns, all of one verdict. Where in doubt, a restriction matches. */
export class PathRules {
  private readonly groups = new Map<string, Group>();

  constructor(
    rules: Rule[],
    anchors: Anchors,
    private readonly grants: boolean,
  ) {
    for (const rule of rules) {
      const negated = rule.specifier!.startsWith('!');
      if (negated && grants) continue;
      const { bases, pattern } = anchored(rule.specifier!.slice(Number(negated)), rule, anchors);
      const key = [rule.scope, rule.file, ...bases].join('\0');
      const group = this.groups.get(key) ?? {
        bases: bases.map((base) => portable(base).replace(/\/?$/, '/')),
        matcher: ignore({ ignorecase: !grants || DISK_IGNORES_CASE, allowRelativePaths: true }),
        rules: [],
      };
      this.groups.set(key, group);
      const line = negated ? `!${pattern}` : pattern.replace(/^[#!]/, '\\$&');
      group.matcher.add({ pattern: line.normalize(), mark: String(group.rules.push(rule) - 1) });
    }
  }

  find(file: string): Rule | undefined {
    if (this.groups.size === 0 || isUntitled(file)) return undefined;
    // Whoever allows everything in a folder also allows naming the folder.
    const targets = this.grants ? [portable(file), `${portable(file)}/${ANY_CHILD}`] : [portable(file)];
    for (const { bases, matcher, rules } of this.groups.values()) {
      for (const target of targets) {
        const base = bases.find((each) => target.length > each.length && target.startsWith(each));
        const result = base === undefined ? undefined : matcher.test(target.slice(base.length));
        if (result?.ignored) return rules[Number(result.rule?.mark ?? 0)];
      }
    }
    return undefined;
  }
}

/** A search reports real paths, so a restriction whose fixed start is a link gets a twin for where the link leads. */
export function twinBehindLink(rule: Rule, anchors: Anchors): Rule[] {
  const { tool, verdict, specifier } = rule;
  if (verdict === 'allow' || !['Read', 'Edit'].includes(tool) || !specifier || specifier.startsWith('!')) return [];
  const { bases, pattern } = anchored(specifier, { ...rule, verdict: 'allow' }, anchors);
  const [, fixed = '', rest = ''] = /^((?:\/?[^/*?[\\]+(?=\/|$))*)(.*)$/s.exec(pattern) ?? [];
  const start = path.join(bases[0]!, fixed);
  const real = realPath(start);
  return real === start ? [] : [{ ...rule, specifier: specifierFor(real) + rest }];
}

/** The specifier that names this path and nothing beside it. */
export function specifierFor(file: string): string {
  return `/${portable(file).replace(/[\\*?[\]]| $/g, '\\$&')}`;
}

/** `C:\x` is written `/c/x`, and an accent in one way only. */
function portable(file: string): string {
  return withSlashes(file)
    .normalize()
    .replace(/^([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}`);
}

function anchored(specifier: string, rule: Rule, anchors: Anchors): { bases: string[]; pattern: string } {
  const { folder, roots, home, claudeHome } = anchors;
  if (specifier.startsWith('//')) return { bases: ['/'], pattern: specifier.slice(1) };
  if (specifier.startsWith('~/')) return { bases: [home], pattern: specifier.slice(1) };
  if (specifier.startsWith('/')) return { bases: [rule.scope === 'user' ? claudeHome : folder], pattern: specifier };
  const upwards = /^(\.\.\/)+/.exec(specifier)?.[0];
  if (upwards) return { bases: [path.resolve(folder, upwards)], pattern: specifier.slice(upwards.length - 1) };
  if (rule.verdict === 'allow') return { bases: [folder], pattern: specifier.replace(/^\.\//, '/') };
  const pattern = specifier.replace(/^\.\//, '').replace(/^[^/]+\/\*\*$/, '**/$&');
  return { bases: [folder, ...roots, '/'], pattern };
}
