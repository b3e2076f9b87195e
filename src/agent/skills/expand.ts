import { randomUUID } from 'node:crypto';
import path from 'node:path';
import * as z from 'zod';
import { withVariables } from '../../context/plugins';
import type { Settings } from '../../context/settings/settings';
import type { Skill } from '../../context/skills/skills';
import { fillSkill } from '../../context/skills/template';
import { tagged } from '../../context/tags';
import { modelInfo } from '../../protocol/models';
import type { SkillUse } from '../../store/extension-facts';
import { statOf } from '../../workspace/disk';
import { realPath, type Paths } from '../../workspace/paths';
import { textOf } from '../hooks/shapes';
import { runCall, type DispatchOptions } from '../loop/dispatch';
import { mentionsIn } from '../mentions/parse';

export interface Expansion {
  skill: Skill;
  argument: string;
  /** The loop of the agent that uses it, whose gate decides each command and file. */
  loop: DispatchOptions;
  paths: Paths;
  settings: Settings;
  sessionId: string;
  signal: AbortSignal;
}

export interface Expanded {
  text: string;
  use: SkillUse;
}

const MAX_ATTACHED_FILES = 30;

/** A skill's text as the model gets it. It throws if one of its commands fails or is not allowed. */
export async function expandSkill(expansion: Expansion): Promise<Expanded> {
  const { skill, argument, loop, paths, settings } = expansion;
  const { file, plugin, argumentNames, effort } = skill;
  const variables = {
    ...skill.variables,
    CLAUDE_PROJECT_DIR: paths.folder,
    CLAUDE_SESSION_ID: expansion.sessionId,
    CLAUDE_EFFORT: effort ?? loop.journal.state.preferences.effort ?? '',
  };
  const folder = skill.isCommand ? undefined : path.dirname(file);
  const readable = plugin?.root ?? (folder && realPath(folder));
  const use: SkillUse = {
    file,
    // Only its SKILL.md is known to lie inside the repository; the folder itself may be a link.
    folder: skill.repository && readable !== folder ? undefined : readable,
    allowedTools: skill.allowedTools.flatMap(spellings).map((rule) => withVariables(rule, variables)),
    disallowedTools: skill.disallowedTools.map((rule) => withVariables(rule, variables)),
    ...(!skill.forkAgent && { model: skill.model && modelInfo(skill.model).id, effort }),
  };
  const pieces = fillSkill(skill.body, { argument, argumentNames, variables });
  const parts = folder ? [`This skill's files are in ${folder}\n\n`] : [];
  for (const piece of pieces) {
    if ('prose' in piece) parts.push(piece.prose);
    else if (settings.value('disableSkillShellExecution', z.literal(true), 'any'))
      parts.push('[The settings do not let skills run commands.]');
    else {
      const { ok, text } = await callFor(expansion, 'Bash', { command: piece.command }, use);
      if (!ok) throw new Error(`/${skill.name} could not run \`${piece.command}\`. ${text}`);
      parts.push(text);
    }
  }
  const prose = pieces.flatMap((piece) => ('prose' in piece ? piece.prose : [])).join(' ');
  for (const mentioned of mentionedFiles(prose, expansion)) {
    const { ok, text } = await callFor(expansion, 'Read', { file_path: mentioned }, use);
    parts.push(`\n\n${tagged('mention', ok ? text : `Not attached. ${text}`, { name: paths.label(mentioned) })}`);
  }
  return { text: parts.join(''), use };
}

/** A rule matches a command as it is written, and authors quote a script's path in the one but not in the other. */
function spellings(rule: string): string[] {
  return [...new Set([rule, rule.replace(/^(Bash\((?:\S+ )?)(\$\{\w+\}[^\s:*)]*)/, '$1"$2"')])];
}

/** Gives the report of the subagent that a skill with `context: fork` runs in. */
export async function runForked(expansion: Expansion, { text: prompt, use }: Expanded): Promise<string> {
  const { name, forkAgent, model, effort } = expansion.skill;
  const task = { description: `/${name}`, prompt, subagent_type: forkAgent, model, effort, run_in_background: false };
  const { ok, text } = await callFor(expansion, 'Agent', task, use);
  return `/${name} ${ok ? 'has run in a subagent, so do not do its work again' : 'could not run'}.\n${text}`;
}

async function callFor(
  { loop, signal }: Expansion,
  name: string,
  input: object,
  skill: SkillUse,
): Promise<{ ok: boolean; text: string }> {
  const { content, item } = await runCall(loop, { id: randomUUID(), name, input, skill }, false, signal);
  signal.throwIfAborted();
  return { ok: item.state === 'done', text: textOf(content) };
}

/** Those in the arguments are left to the message that holds them. */
function mentionedFiles(prose: string, { skill, paths, argument }: Expansion): string[] {
  const starts = [...(skill.isCommand ? [] : [path.dirname(skill.file)]), paths.folder];
  const filesIn = (text: string): string[] =>
    mentionsIn(text).flatMap(({ readings }) => {
      const places = readings.flatMap(({ name }) => starts.map((start) => paths.resolve(name, start).named));
      return places.find((place) => statOf(place)?.isFile()) ?? [];
    });
  const typed = filesIn(argument);
  return [...new Set(filesIn(prose))].filter((file) => !typed.includes(file)).slice(0, MAX_ATTACHED_FILES);
}
