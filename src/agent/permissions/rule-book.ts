import type { Rule } from '../../context/settings/rules';
import type { Verdict } from '../../protocol/permissions';
import { originalOf, type ResolvedPath } from '../../workspace/paths';
import { PathRules, twinBehindLink, type Anchors } from './path-rules';
import { matchesWildcard } from './wildcard';

/** The rules in force, sorted by verdict and tool as they are asked for, and kept so. */
export class RuleBook {
  private readonly byTool = new Map<string, Rule[]>();
  private readonly byPath = new Map<string, PathRules>();
  private readonly withTwins: Rule[];

  constructor(
    readonly all: Rule[],
    private readonly anchors: Anchors,
  ) {
    this.withTwins = [...all, ...all.flatMap((rule) => twinBehindLink(rule, anchors))];
  }

  /** Other rules, for the same folders. */
  holding(rules: Rule[]): RuleBook {
    return new RuleBook(rules, this.anchors);
  }

  for(verdict: Verdict, tool: string): Rule[] {
    return kept(this.byTool, `${verdict} ${tool}`, () =>
      this.withTwins.filter((rule) => rule.verdict === verdict && namesTool(rule, tool)),
    );
  }

  /** A rule for the whole tool. */
  bare(verdict: Verdict, tool: string): Rule | undefined {
    return this.for(verdict, tool).find((rule) => rule.specifier === undefined);
  }

  /** An allow rule must match both a link and its target; a restriction, either. */
  onPath(verdict: Verdict, tool: string, { named, real }: ResolvedPath): Rule | undefined {
    const grants = verdict === 'allow';
    const rules = kept(this.byPath, `${verdict} ${tool}`, () => {
      const withPaths = this.for(verdict, tool).filter((rule) => rule.specifier !== undefined);
      return new PathRules(withPaths, this.anchors, grants);
    });
    // A rule on a file holds for its copy in a worktree too.
    const find = (file: string): Rule | undefined => {
      const original = originalOf(this.anchors.folder, file);
      return rules.find(file) ?? (original === file ? undefined : rules.find(original));
    };
    const found = find(real);
    if (named === real) return found;
    return grants ? find(named) && found : (found ?? find(named));
  }
}

function namesTool({ tool: pattern, verdict }: Rule, tool: string): boolean {
  if (pattern === tool) return true;
  if (/^mcp__(?!.*(__|\*))/.test(pattern)) return tool.startsWith(`${pattern}__`);
  const mayBeGlob = verdict !== 'allow' || /^mcp__[^*]+__/.test(pattern);
  return mayBeGlob && matchesWildcard(pattern, tool);
}

function kept<Value>(cache: Map<string, Value>, key: string, make: () => Value): Value {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key)!;
}
