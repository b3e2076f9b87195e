import path from 'node:path';
import { EFFORTS, type Effort } from '../../protocol/models';
import { shortened } from '../../protocol/wording';
import { fieldLine, type ConfigProblem } from '../config-problems';
import { parseFrontmatter } from '../frontmatter';
import { parseHooks, type Hook } from '../hooks/hooks';
import type { Plugin } from '../plugins';
import { parseRule } from '../settings/rules';
import { readText } from '../text-file';

/** Where a skill, or a command, which is a skill of one file, was found. */
export interface SkillPlace {
  file: string;
  /** From its path. */
  name: string;
  isCommand: boolean;
  plugin?: Plugin;
  /** The top of the repository that it came with. */
  repository?: string;
}

export interface Skill extends SkillPlace {
  /** The name from its path, where the file gives another. */
  alias: string;
  description: string;
  argumentHint?: string;
  argumentNames: string[];
  forModel: boolean;
  forUser: boolean;
  allowedTools: string[];
  disallowedTools: string[];
  model?: string;
  effort?: Effort;
  /** The type of subagent that it runs in, with `context: fork`. */
  forkAgent?: string;
  hooks: Hook[];
  /** As written, for the user to approve. */
  hooksText?: string;
  variables: Record<string, string>;
  body: string;
  problems: ConfigProblem[];
}

const MAX_DESCRIPTION_CHARACTERS = 1536;
const FLAGS = ['disable-model-invocation', 'user-invocable'];
const KNOWN_FIELDS = [
  ...FLAGS,
  ...['name', 'description', 'when_to_use', 'argument-hint', 'arguments', 'allowed-tools', 'disallowed-tools'],
  ...['model', 'effort', 'context', 'agent', 'hooks'],
  // These describe a skill to people, and ask nothing of Redline.
  ...['license', 'version', 'author', 'metadata', 'compatibility'],
];

/** Throws if the file cannot be used at all. */
export async function readSkill(place: SkillPlace): Promise<Skill> {
  const { file, plugin } = place;
  const text = (await readText(file)) ?? '';
  const fields = await parseFrontmatter(text);
  // Its restrictions would be lost, and it would load as if it had none.
  if (/^\s*---[ \t]*\n[\w-]+:/.test(fields.body) && Object.keys(fields.values).length === 0)
    throw new Error('Its frontmatter has no closing "---".');
  const body = fields.body.trim();
  if (!body && !fields.text('description')) throw new Error('It is empty.');

  const problems: ConfigProblem[] = [];
  const warn = (key: string, cause: string): void =>
    void problems.push({ level: 'warning', file, line: fieldLine(text, key), cause });
  for (const key of Object.keys(fields.values)) {
    if (!KNOWN_FIELDS.includes(key)) warn(key, `Redline does not support "${key}" in a skill, and ignores it.`);
    if (FLAGS.includes(key) && fields.flag(key) === undefined) warn(key, `"${key}" must be true or false.`);
  }
  const oneOf = <Word extends string>(key: string, words: readonly Word[]): Word | undefined => {
    const word = words.find((each) => each === fields.text(key)?.toLowerCase());
    if (!word && fields.text(key)) warn(key, `"${key}" must be one of ${words.join(', ')}, so it is ignored.`);
    return word;
  };
  const rules = (key: string): string[] =>
    (fields.list(key, /[,\s]/) ?? []).filter((rule) => {
      if (!parseRule(rule)) warn(key, `${rule} is not a rule like Tool(specifier), so it is ignored.`);
      return parseRule(rule);
    });

  const variables = { ...plugin?.variables, CLAUDE_SKILL_DIR: path.dirname(file) };
  const { hooks, ...rest } = await parseHooks(fields.values.hooks, { file, variables }, () => fieldLine(text, 'hooks'));
  problems.push(...rest.problems);
  const nameOf = (given: string): string => {
    const name = given.trim().replace(/[^\p{L}\p{N}_:.-]+/gu, '-');
    return plugin && !name.startsWith(`${plugin.name}:`) ? `${plugin.name}:${name}` : name;
  };
  const description = [fields.text('description') || body.split(/\n\s*\n/, 1)[0], fields.text('when_to_use')].join(' ');
  const model = fields.text('model');
  return {
    ...place,
    name: nameOf((!place.isCommand && fields.text('name')) || place.name),
    alias: nameOf(place.name),
    description: shortened(description.replace(/^#+ /, '').replace(/\s+/g, ' ').trim(), MAX_DESCRIPTION_CHARACTERS),
    argumentHint: fields.text('argument-hint'),
    argumentNames: fields.list('arguments', /[,\s]/) ?? [],
    // A word that cannot be understood keeps the skill from the model, as its author most likely meant.
    forModel: !('disable-model-invocation' in fields.values) || fields.flag('disable-model-invocation') === false,
    forUser: fields.flag('user-invocable') ?? true,
    allowedTools: rules('allowed-tools'),
    disallowedTools: rules('disallowed-tools'),
    model: model && model !== 'inherit' ? model : undefined,
    effort: oneOf('effort', EFFORTS),
    forkAgent: oneOf('context', ['fork', 'inline']) === 'fork' ? fields.text('agent') || 'general-purpose' : undefined,
    hooks,
    hooksText: hooks.length > 0 ? JSON.stringify(fields.values.hooks) : undefined,
    variables,
    body,
    problems,
  };
}
