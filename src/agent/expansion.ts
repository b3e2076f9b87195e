import { tagged } from '../context/tags';
import { parseSlash, SLASH_COMMANDS, type CommandInfo } from '../protocol/slash';
import type { ContextItem } from '../store/entries';
import type { Journal } from './journal';
import type { TurnOptions } from './loop/turn';
import type { MentionOptions } from './mentions/resolve';

/** A `/name` that stands for words to the model. */
export interface PromptCommand extends CommandInfo {
  expand(argument: string): string | Promise<string>;
}

const INIT: PromptCommand = {
  name: 'init',
  description: 'Write a CLAUDE.md for this project',
  expand: () => `Write the CLAUDE.md at the top of this project, which every later conversation will start with.
First look: the README, the build and test configuration, the CI scripts, instruction files for other agents, and a few typical source files.
Put in only what a capable newcomer would get wrong or be slow to find: the exact commands to build, lint and run one test; how the main parts fit together; conventions that no tool enforces; traps.
Leave out file listings, general advice, secrets, and anything that you did not see evidence for. Stay under 60 lines.
If the file exists, keep what its authors wrote, and edit only what is wrong or missing. Any words after /init are the user's wishes for it.`,
};

const REVIEW: PromptCommand = {
  name: 'review',
  description: 'Look for faults in the current changes',
  argumentHint: '[branch, path or concern]',
  expand:
    () => `Review code, and change nothing. Take what the words after /review name; without any, the uncommitted changes, or else this branch against its base.
Read enough around each change to know its callers and its tests. Look for what would give a wrong result, lose data, open a hole or break a caller. Leave style alone.
Keep a finding only if you can name the input or state that shows it. Report with ReportFindings, and say what you did not check.`,
};

/** The commands that a message may begin with, beyond the fixed table. */
export class PromptCommands {
  private known = new Map<string, PromptCommand>();
  private readonly supplied = new Map<string, PromptCommand[]>();

  constructor(private readonly journal: Journal) {
    this.supply([]);
  }

  /** Replaces those that this owner supplied before. None can take the name of one of Redline's own. */
  supply(commands: PromptCommand[], owner = ''): void {
    this.supplied.set(owner, commands);
    const free = [...this.supplied.values()].flat().filter(({ name }) => !isFixed(name));
    this.known = new Map([REVIEW, ...free, INIT].map((command) => [command.name, command]));
    const listed = [...this.known.values()].map(({ name, description, argumentHint }) => ({
      name,
      description,
      argumentHint,
    }));
    this.journal.setStatus({ commands: listed });
  }

  assertKnown(text: string): void {
    const name = parseSlash(text)?.name;
    if (name === undefined || this.known.has(name)) return;
    const cause = isFixed(name) ? `/${name} works only in the panel.` : `There is no command /${name}.`;
    throw new Error(`${cause} To send it as a message, put a word before it.`);
  }

  async itemsFor(text: string): Promise<ContextItem[]> {
    const typed = parseSlash(text);
    const command = typed && this.known.get(typed.name);
    if (!command) return [];
    const label = `/${command.name}`;
    const meaning = tagged('command', await command.expand(typed.argument), { name: label });
    return [{ layer: 4, label, why: 'What the command stands for', text: meaning }];
  }
}

/** No skill can be typed by this name. */
export function isReserved(name: string): boolean {
  return name === INIT.name || isFixed(name);
}

function isFixed(name: string): boolean {
  return SLASH_COMMANDS.some((command) => command.name === name);
}

/** Adds what the user's newest words stand for. Mentions are read first, so that their files' instructions come along. */
export function withExpansions(
  gather: TurnOptions['gatherContext'],
  commands: PromptCommands,
  options: MentionOptions,
): TurnOptions['gatherContext'] {
  return async (request) => {
    const words = options.journal.state.unexpandedWords;
    const mayMention = words.some((text) => text.includes('@'));
    const mentioned = mayMention ? await (await import('./mentions/resolve')).mentionItems(words, options) : [];
    const [gathered, ...expanded] = await Promise.all([
      gather(request),
      ...words.map((text) => commands.itemsFor(text)),
    ]);
    return [...gathered, ...mentioned, ...expanded.flat()];
  };
}
