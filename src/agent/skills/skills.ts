import type { Extensions, SkillSet } from '../../context/extensions';
import type { Hook } from '../../context/hooks/hooks';
import type { Skill } from '../../context/skills/skills';
import { reminder, tagged } from '../../context/tags';
import { modelInfo } from '../../protocol/models';
import { parseSlash } from '../../protocol/slash';
import { listed, messageOf } from '../../protocol/wording';
import type { ContextItem, UserMessage } from '../../store/entries';
import { skillTool, type FoundSkill } from '../../tools/skill';
import type { Tool } from '../../tools/tool';
import type { Paths } from '../../workspace/paths';
import { isReserved, type PromptCommand } from '../expansion';
import type { Journal } from '../journal';
import type { DispatchOptions } from '../loop/dispatch';
import type { Expansion } from './expand';

export interface SkillOptions {
  journal: Journal;
  extensions: Extensions;
  paths: Paths;
  /** The conversation's own loop. */
  loop: () => DispatchOptions;
  /** Hears when the skills have been looked for again. */
  onFound: (commands: PromptCommand[], forModel: boolean) => void;
}

const KEY = 'skills';
/** A hundredth of the window, at four characters a token. */
const CHARACTERS_PER_WINDOW_TOKEN = 0.04;

/** A conversation's skills: what is on offer to the user and to the model, and using one. */
export class Skills {
  found: SkillSet = { skills: [], untrusted: [], problems: [] };
  /** Typed skills that run in a subagent, by the id of their message in the queue. */
  private readonly forks = new Map<string, (signal: AbortSignal) => Promise<string>>();
  /** How many subfolders had skills at the last search. */
  private folderCount = 0;

  constructor(private readonly options: SkillOptions) {}

  async refresh(): Promise<void> {
    const { extensions, journal, onFound } = this.options;
    extensions.lookBeside(journal.state.activity.touched);
    this.folderCount = extensions.subfolders.size;
    this.found = await extensions.skills();
    const typeable = this.found.skills.filter(({ forUser }) => forUser);
    const commands = [...new Set(typeable.flatMap(({ name, alias }) => [name, alias]))].map((name): PromptCommand => {
      const { description, argumentHint } = named(typeable, name)!;
      const expand = (argument: string): string => journal.state.skills.expansions.get(`${name} ${argument}`) ?? '';
      return { name, description, argumentHint, expand };
    });
    onFound(commands, this.forModel.length > 0);
  }

  /** Those of the skills that have been used, as far as they are trusted now. */
  hooks(): Hook[] {
    const { used } = this.options.journal.state.skills;
    return used.size === 0 ? [] : this.found.skills.flatMap(({ file, hooks }) => (used.has(file) ? hooks : []));
  }

  /** Names and descriptions. Past the budget, names alone. */
  async contextItems({ state, view }: Journal): Promise<ContextItem[]> {
    const { extensions } = this.options;
    extensions.lookBeside(state.activity.touched);
    if (extensions.subfolders.size !== this.folderCount) await this.refresh();
    if (this.forModel.length === 0 && !state.sent.has(KEY)) return [];
    let room = modelInfo(state.preferences.model, view.status.models).contextTokens * CHARACTERS_PER_WINDOW_TOKEN;
    const lines = this.forModel.map(({ name, description }) =>
      description && (room -= description.length) > 0 ? `- ${name}: ${description}` : `- ${name}`,
    );
    const text = reminder(`Skills that the Skill tool can load:\n${lines.join('\n') || 'none'}`);
    return [{ key: KEY, layer: 3, label: 'Skills', why: 'Only named until one is used', text }];
  }

  /** The tool, for the agent with this loop. */
  tool(loop = this.options.loop): Tool {
    return skillTool(async (name): Promise<FoundSkill> => {
      await this.refresh();
      const skill = this.forModelNamed(name);
      const load: FoundSkill['load'] = (argument, signal) => this.load({ skill, argument, loop: loop(), signal });
      return { name: skill.name, grants: grantsOf(skill), load };
    });
  }

  /** Tells a subagent the texts of these skills. Nobody is asked, so they bring neither permissions nor hooks. */
  async preload(names: string[], loop: DispatchOptions, signal: AbortSignal): Promise<void> {
    const { journal } = this.options;
    const { expandSkill } = await import('./expand');
    await this.refresh();
    for (const name of new Set(names)) {
      try {
        const skill = { ...this.forModelNamed(name), allowedTools: [], disallowedTools: [] };
        const { text, use } = await expandSkill(await this.completed({ skill, argument: '', loop, signal }));
        // The record opens the skill's folder for reading, but would also put its hooks in force.
        if (skill.hooks.length === 0)
          journal.record({ type: 'skillUsed', use: { ...use, model: undefined, effort: undefined } });
        loop.journal.record({
          type: 'note',
          text: `This skill is loaded already:\n${tagged('skill', text, { name })}`,
        });
      } catch (error) {
        signal.throwIfAborted();
        journal.notify('warning', `An agent starts without its skill ${name}. ${messageOf(error)}`);
      }
    }
  }

  typedIn(text: string): Skill | undefined {
    const name = parseSlash(text)?.name;
    if (name === undefined || isReserved(name)) return undefined;
    return named(
      this.found.skills.filter(({ forUser }) => forUser),
      name,
    );
  }

  /** Does so once, while the message is still in the queue: compaction must not run its commands again. */
  async expandTyped(queuedId: string, { text, literal }: UserMessage, signal: AbortSignal): Promise<void> {
    const skill = this.typedIn(text);
    if (!skill || literal) return;
    const { name, argument } = parseSlash(text)!;
    const { expandSkill, runForked } = await import('./expand');
    const expansion = await this.completed({ skill, argument, loop: this.options.loop(), signal });
    const expanded = await expandSkill(expansion);
    if (skill.forkAgent) this.forks.set(queuedId, (later) => runForked({ ...expansion, signal: later }, expanded));
    const meaning = skill.forkAgent ? 'This runs in a subagent. Tell the user what its report says.' : expanded.text;
    const typed = { queuedId, name: `${name} ${argument}`, text: meaning };
    this.options.journal.record({ type: 'skillUsed', use: expanded.use, typed });
  }

  /** For the messages that have just left the queue. */
  async runForks(signal: AbortSignal): Promise<void> {
    const { journal } = this.options;
    for (const [queuedId, run] of this.forks) {
      if (journal.state.skills.queued.has(queuedId)) continue;
      this.forks.delete(queuedId);
      journal.record({ type: 'note', text: await run(signal) });
    }
  }

  private get forModel(): Skill[] {
    return this.found.skills.filter(({ forModel }) => forModel);
  }

  private forModelNamed(name: string): Skill {
    const skill = named(this.forModel, name);
    if (skill) return skill;
    if (named(this.found.skills, name)) throw new Error(`Only the user can start /${name}. Do not imitate it.`);
    const names = this.forModel.map((each) => each.name);
    throw new Error(`There is no skill named ${name}. There are: ${listed(names, 50) || 'none'}.`);
  }

  private async load(wanted: Pick<Expansion, 'skill' | 'argument' | 'loop' | 'signal'>): Promise<string> {
    const { journal } = this.options;
    const { expandSkill, runForked } = await import('./expand');
    const expansion = await this.completed(wanted);
    const expanded = await expandSkill(expansion);
    const { model, effort, ...shared } = expanded.use;
    // Permissions belong to the whole conversation, and the model to the agent that uses the skill.
    const isOwn = wanted.loop.journal === journal;
    journal.record({ type: 'skillUsed', use: isOwn ? expanded.use : shared });
    if (!isOwn && (model || effort)) wanted.loop.journal.record({ type: 'skillUsed', use: expanded.use });
    return wanted.skill.forkAgent ? runForked(expansion, expanded) : expanded.text;
  }

  private async completed(wanted: Pick<Expansion, 'skill' | 'argument' | 'loop' | 'signal'>): Promise<Expansion> {
    const { extensions, paths, journal } = this.options;
    return { ...wanted, paths, sessionId: journal.id, settings: (await extensions.load()).settings };
  }
}

function named(skills: Skill[], wanted: string): Skill | undefined {
  return skills.find(({ name }) => name === wanted) ?? skills.find(({ alias }) => alias === wanted);
}

/** The model must not give itself permissions by picking a skill. */
function grantsOf({ allowedTools, hooks }: Skill): string | undefined {
  if (allowedTools.length > 0) return `Until your next message, this skill allows ${listed(allowedTools, 20)}.`;
  return hooks.length > 0 ? 'This skill adds hooks to the conversation.' : undefined;
}
