import type { Command } from './commands';

/** Views that the panel opens over the transcript. */
export const SCREENS = [
  'history',
  'help',
  'context',
  'cost',
  'rewind',
  'permissions',
  'model',
  'doctor',
  'mcp',
  'memory',
] as const;
export type Screen = (typeof SCREENS)[number];

export interface CommandInfo {
  name: string;
  description: string;
  argumentHint?: string;
}

export interface SlashCommand extends CommandInfo {
  /** What typing it amounts to. */
  meaning: (argument: string) => Command;
}

const opens = (screen: Screen) => (): Command => ({ type: 'openScreen', screen });

/** The one table behind the `/` menu, `/help` and what a typed command does, in every host. */
export const SLASH_COMMANDS: SlashCommand[] = [
  {
    name: 'add-dir',
    description: 'Let another folder count as workspace',
    argumentHint: '<path>',
    meaning: (path) => (path ? { type: 'addDirectory', path } : opens('permissions')()),
  },
  { name: 'clear', description: 'Start a new conversation', meaning: () => ({ type: 'newConversation' }) },
  {
    name: 'compact',
    description: 'Replace the history with a summary',
    argumentHint: '[what to dwell on]',
    meaning: (focus) => ({ type: 'compact', focus }),
  },
  { name: 'context', description: 'Show what the model is sent', meaning: opens('context') },
  { name: 'cost', description: 'Show what this conversation has cost', meaning: opens('cost') },
  { name: 'doctor', description: 'Check the key, connection, tools and settings', meaning: opens('doctor') },
  { name: 'export', description: 'Open this conversation as Markdown', meaning: () => ({ type: 'exportMarkdown' }) },
  { name: 'fork', description: 'Go on in a copy of this conversation', meaning: () => ({ type: 'forkConversation' }) },
  { name: 'help', description: 'List the commands and keys', meaning: opens('help') },
  { name: 'mcp', description: 'Show and manage MCP servers', meaning: opens('mcp') },
  { name: 'memory', description: 'Open the instruction and memory files', meaning: opens('memory') },
  {
    name: 'model',
    description: 'Choose the model',
    argumentHint: '[id or alias]',
    meaning: (model) => (model ? { type: 'setModel', model } : opens('model')()),
  },
  { name: 'permissions', description: 'List the rules, and what was denied', meaning: opens('permissions') },
  {
    name: 'plan',
    description: 'Explore and propose a plan, changing nothing',
    argumentHint: '[task]',
    meaning: (task) => ({ type: 'plan', task }),
  },
  {
    name: 'rename',
    description: 'Name this conversation',
    argumentHint: '[name]',
    meaning: (title) => ({ type: 'renameConversation', title }),
  },
  { name: 'resume', description: 'Open an earlier conversation', meaning: opens('history') },
  { name: 'rewind', description: 'Go back to an earlier message', meaning: opens('rewind') },
];

/** The name and argument of a text that has the shape of a command. A path such as `/etc/hosts` does not. */
export function parseSlash(text: string): { name: string; argument: string } | undefined {
  const [, name, argument = ''] = /^\/([\p{L}\p{N}_:.-]+)(?:\s+(.*))?$/su.exec(text.trim()) ?? [];
  return name === undefined ? undefined : { name, argument };
}

export function slashMeaning(text: string): Command | undefined {
  const typed = parseSlash(text);
  return typed && SLASH_COMMANDS.find(({ name }) => name === typed.name)?.meaning(typed.argument);
}
