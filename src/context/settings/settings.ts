import * as z from 'zod';
import { EFFORTS, type Effort } from '../../protocol/models';
import type { TrustItem } from '../../protocol/permissions';
import type { SettingsFile, SettingsProblem } from './file';
import type { Rule } from './rules';
import { valueAt } from './trust';

export interface SettingsSource extends SettingsFile {
  /** A project or local file: it may have come with the repository. */
  fromRepository: boolean;
  /** Whether what it runs or grants (hooks, `env`, servers; see `trust.ts`) may take effect. Never for a broken file. */
  trusted: boolean;
}

/**
 * Whose word counts for a key:
 * - `any`: every file's. For keys that only restrict or state a preference.
 * - `trusted`: for keys that run or grant something.
 * - `own`: the user's and the administrator's, never a repository's.
 */
export type Authority = 'any' | 'trusted' | 'own';

const RESERVED_VARIABLE = /^(HOME|USERPROFILE|TMPDIR|TMP|TEMP|CLAUDE_CONFIG_DIR|XDG_.*|REDLINE_.*)$/i;
const anything = z.unknown();
const environmentSchema = z.record(z.string(), anything);

export function hasManagedRulesOnly(files: SettingsFile[]): boolean {
  return files.some(({ scope, values }) => scope === 'managed' && values.allowManagedPermissionRulesOnly === true);
}

/** All settings at one moment. The same object is given out until a file changes, so it can key a cache. */
export class Settings {
  constructor(
    /** The files that exist, the strongest first. */
    readonly sources: SettingsSource[],
    /** The rules in force. */
    readonly rules: Rule[],
    /** What the repository asks for and the user has yet to approve. */
    readonly untrusted: TrustItem[],
    /** The project's `.mcp.json`. */
    readonly mcp?: SettingsSource,
  ) {}

  /** What could not be understood, each with its file and cause. */
  get problems(): SettingsProblem[] {
    return [...this.sources, this.mcp].flatMap((source) => source?.problems ?? []);
  }

  /** Every source's value for a key such as `permissions.defaultMode`, the strongest first, if it fits the schema. */
  all<Value>(key: string, schema: z.ZodType<Value>, authority: Authority): { value: Value; source: SettingsSource }[] {
    return this.sources.flatMap((source) => {
      const counts = authority === 'any' || (source.trusted && (authority === 'trusted' || !source.fromRepository));
      const given = counts ? valueAt(source.values, key) : undefined;
      const parsed = given === undefined ? undefined : schema.safeParse(given);
      return parsed?.success ? { value: parsed.data, source } : [];
    });
  }

  /** A scalar: the strongest source wins. */
  value<Value>(key: string, schema: z.ZodType<Value>, authority: Authority): Value | undefined {
    return this.all(key, schema, authority)[0]?.value;
  }

  /** A list of strings: the sources add up. */
  list(key: string, authority: Authority): string[] {
    const entries = this.all(key, anything, authority).flatMap(({ value }) => value);
    return entries.filter((entry) => typeof entry === 'string');
  }

  get managedRulesOnly(): boolean {
    return hasManagedRulesOnly(this.sources);
  }

  get model(): string | undefined {
    return this.value('model', z.string().min(1), 'any');
  }

  get effort(): Effort | undefined {
    return this.value('effortLevel', z.enum(EFFORTS), 'any');
  }

  /** For commands, hooks and servers; never for Redline's own requests. */
  get env(): Record<string, string> {
    return this.variables('trusted');
  }

  variables(authority: Authority): Record<string, string> {
    const entries = this.all('env', environmentSchema, authority).flatMap(({ value, source }) =>
      Object.entries(value).filter(([name]) => !(source.fromRepository && RESERVED_VARIABLE.test(name))),
    );
    const usable = entries.filter(([, value]) => typeof value !== 'object').reverse();
    return Object.fromEntries(usable.map(([name, value]) => [name, String(value)]));
  }
}
