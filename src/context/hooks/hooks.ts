import type { JSONPath } from 'jsonc-parser';
import { isObject } from '../../protocol/values';
import { messageOf } from '../../protocol/wording';
import { jsonLine, type ConfigProblem } from '../config-problems';
import { parseRule, type RuleSyntax } from '../settings/rules';
import type { Handler, HANDLERS } from './handlers';

const TOOL_EVENTS = ['PreToolUse', 'PermissionRequest', 'PostToolUse', 'PostToolUseFailure'] as const;
const EVENTS = [
  ...TOOL_EVENTS,
  'UserPromptSubmit',
  'Stop',
  'SubagentStart',
  'SubagentStop',
  'SessionStart',
  'SessionEnd',
  'PreCompact',
  'PostCompact',
  'Notification',
] as const;
export type HookEvent = (typeof EVENTS)[number];

/** All that a matcher is ever tested against, for the events that have more occasions in Claude Code. */
const OCCASIONS: Partial<Record<HookEvent, string[]>> = {
  SessionStart: ['startup', 'resume', 'compact'],
  SessionEnd: ['other'],
  Notification: ['permission_prompt', 'idle_prompt'],
};

export interface HookOrigin {
  file: string;
  /** Such as `CLAUDE_PLUGIN_ROOT`. */
  variables?: Record<string, string>;
}

export interface Hook extends HookOrigin {
  event: HookEvent;
  matches: (subject: string) => boolean;
  condition?: RuleSyntax;
  handler: Handler;
  /** The same for a handler that two files repeat, which runs once. */
  key: string;
}

export interface HookSet {
  hooks: Hook[];
  problems: ConfigProblem[];
}

type Schemas = typeof HANDLERS;
type Report = (level: ConfigProblem['level'], at: JSONPath, cause: string) => void;

interface Reading {
  origin: HookOrigin;
  report: Report;
  schemas: Schemas;
}

/** Reads the value of a `hooks` key. A mistake costs only the handler or group that holds it. */
export async function parseHooks(
  given: unknown,
  origin: HookOrigin,
  lineOf: (at: JSONPath) => number | Promise<number> = (at) => jsonLine(origin.file, ['hooks', ...at]),
): Promise<HookSet> {
  if (given == null) return { hooks: [], problems: [] };
  const { HANDLERS: schemas } = await import('./handlers');
  const found: Parameters<Report>[] = [];
  const report: Report = (...problem) => void found.push(problem);
  if (!isObject(given)) report('error', [], '"hooks" must be an object with a list for each event.');
  const hooks = Object.entries(isObject(given) ? given : {}).flatMap(([name, groups]) => {
    const event = EVENTS.find((known) => known === name);
    if (!event) report('warning', [name], `Redline has no hook event ${name}, so these hooks never run.`);
    else if (!Array.isArray(groups)) report('error', [name], `${name} must be a list, so its hooks do not run.`);
    else return groups.flatMap((group, index) => groupHooks(event, group, [name, index], { origin, report, schemas }));
    return [];
  });
  const problems = found.map(async ([level, at, cause]) => ({
    level,
    file: origin.file,
    line: await lineOf(at),
    cause,
  }));
  return { hooks, problems: await Promise.all(problems) };
}

function groupHooks(event: HookEvent, group: unknown, at: JSONPath, { origin, report, schemas }: Reading): Hook[] {
  const attempt = (where: JSONPath, read: () => Hook[]): Hook[] => {
    try {
      return read();
    } catch (error) {
      report('error', where, `This ${event} hook does not run. ${messageOf(error)}`);
      return [];
    }
  };
  return attempt(at, () => {
    if (!isObject(group) || !Array.isArray(group.hooks)) throw new Error('It needs a list named "hooks".');
    const matches = matcherOf(group.matcher ?? '');
    const occasions = OCCASIONS[event];
    if (occasions && !occasions.some(matches))
      report('warning', [...at, 'matcher'], `These hooks never run: ${event} comes only as ${occasions.join(', ')}.`);
    for (const name of Object.keys(group).filter((key) => !['hooks', 'matcher', 'description'].includes(key)))
      report('warning', [...at, name], `"${name}" has no effect on a group of hooks.`);
    return group.hooks.flatMap((given: unknown, index) => {
      const where = [...at, 'hooks', index];
      return attempt(where, () => {
        const handler = handlerOf(given, schemas);
        for (const name of Object.keys(given as object).filter((key) => !(key in handler)))
          report('warning', [...where, name], `Redline does not support "${name}" in a hook, and ignores it.`);
        const key = JSON.stringify([event, handler, origin.variables]);
        return [{ ...origin, event, matches, handler, key, condition: conditionOf(event, handler.if) }];
      });
    });
  });
}

function handlerOf(given: unknown, schemas: Schemas): Handler {
  const type = isObject(given) ? given.type : undefined;
  if (type !== 'command' && type !== 'http' && type !== 'prompt')
    throw new Error(`Its type is ${JSON.stringify(type) ?? 'missing'}, and Redline runs command, http and prompt.`);
  const { data, error } = schemas[type].safeParse(given);
  if (data) return data;
  throw new Error(error.issues.map(({ path, message }) => `"${path.join('.')}": ${message}.`).join(' '));
}

function conditionOf(event: HookEvent, text: string | undefined): RuleSyntax | undefined {
  if (text === undefined) return undefined;
  if (!TOOL_EVENTS.some((known) => known === event)) throw new Error('"if" works only on the events of a tool.');
  const rule = parseRule(text);
  if (!rule) throw new Error('"if" is not a rule like Tool(specifier).');
  return rule;
}

function matcherOf(matcher: unknown): Hook['matches'] {
  if (typeof matcher !== 'string') throw new Error('"matcher" must be a string.');
  if (['', '*'].includes(matcher.trim())) return () => true;
  const names = /^[\w ,|-]+$/.test(matcher) && matcher.split(/[|,]/).map((name) => name.trim());
  // Task is the older name of the Agent tool.
  if (names) return (subject) => names.includes(subject) || (subject === 'Agent' && names.includes('Task'));
  const pattern = new RegExp(matcher);
  return (subject) => pattern.test(subject);
}
