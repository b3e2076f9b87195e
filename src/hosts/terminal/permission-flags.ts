import { modeNamed, MODES, type Mode } from '../../protocol/modes';
import type { Values } from '../../protocol/values';

export const PERMISSION_FLAGS = {
  'permission-mode': { type: 'string' },
  'dangerously-skip-permissions': { type: 'boolean' },
  trust: { type: 'boolean' },
  'add-dir': { type: 'string', multiple: true },
  allowedTools: { type: 'string', multiple: true },
  disallowedTools: { type: 'string', multiple: true },
} as const;

export const PERMISSION_USAGE = `  --permission-mode <mode>  ${MODES.join(', ')}
  --dangerously-skip-permissions
                            The same as --permission-mode bypassPermissions
  --allowedTools <rules>    Allow rules, such as "Bash(npm test),Edit"
  --disallowedTools <rules> Deny rules
  --add-dir <folder>        Count another folder as workspace; may be repeated
  --trust                   Approve the allow rules, hooks and servers that this folder has now`;

export interface PermissionOptions {
  mode?: Mode;
  trust: boolean;
  directories: string[];
  /** The rules, in the shape of a settings file. */
  settings: Values;
}

interface Given {
  'permission-mode'?: string;
  'dangerously-skip-permissions'?: boolean;
  trust?: boolean;
  'add-dir'?: string[];
  allowedTools?: string[];
  disallowedTools?: string[];
}

const RULE_FLAG = /^--((?:dis)?allowed)(?:Tools|-tools)(=.*)?$/s;
const LOOKS_LIKE_A_RULE =
  /^(mcp__\S+|[A-Z]\w+\(.*\)|([A-Z][a-z]+){2,}|Bash|Read|Edit|Write|Move|Delete|Glob|Grep|Agent|Task|Skill|Monitor|LS|LSP)$/s;

/** Claude Code lets several rules follow one flag. Each gets a flag of its own, so that none is taken for the message. */
export function withOneRulePerFlag(args: string[]): string[] {
  let flag: string | undefined;
  let needsValue = false;
  return args.flatMap((arg) => {
    const [, kind, value] = RULE_FLAG.exec(arg) ?? [];
    if (kind) {
      flag = `--${kind}Tools`;
      needsValue = value === undefined;
      return flag + (value ?? '');
    }
    if (needsValue) needsValue = false;
    else if (flag && splitRules([arg]).every((rule) => LOOKS_LIKE_A_RULE.test(rule))) return [flag, arg];
    else flag = undefined;
    return arg;
  });
}

export function permissionOptions(given: Given): PermissionOptions {
  const named = given['permission-mode'];
  const skips = given['dangerously-skip-permissions'];
  const mode = named === undefined ? (skips ? 'bypassPermissions' : undefined) : modeNamed(named);
  if (named !== undefined && !mode) throw new Error(`--permission-mode takes ${MODES.join(', ')}; not "${named}".`);
  if (skips && mode !== 'bypassPermissions')
    throw new Error(`--dangerously-skip-permissions cannot go with --permission-mode ${named}.`);
  const permissions = { allow: splitRules(given.allowedTools), deny: splitRules(given.disallowedTools) };
  // Typing the flag is the user's own opt-in.
  const optIn = mode === 'bypassPermissions' && { skipDangerousModePermissionPrompt: true };
  return {
    mode,
    trust: given.trust ?? false,
    directories: given['add-dir'] ?? [],
    settings: { permissions, ...optIn },
  };
}

/** Commas and spaces part rules, but not inside parentheses. */
function splitRules(lists: string[] = []): string[] {
  return lists.flatMap((list) => {
    const rules = [''];
    let depth = 0;
    for (const character of list) {
      depth += Number(character === '(') - Number(character === ')');
      if (depth === 0 && /[,\s]/.test(character)) rules.push('');
      else rules[rules.length - 1] += character;
    }
    return rules.filter(Boolean);
  });
}
