import type { ConversationStatus } from '../../../protocol/events';
import { SLASH_COMMANDS, type CommandInfo } from '../../../protocol/slash';
import { columns } from '../screens';

/** What the panel has buttons for. */
export const TERMINAL_COMMANDS = [
  { name: 'continue', description: 'Pick up a turn that was cut short' },
  { name: 'diff', description: 'Review the pending changes, or else the applied ones' },
  { name: 'exit', description: 'Leave; the conversation is saved' },
  { name: 'jobs', description: 'Stop what runs in the background' },
] as const;

const KEYS = [
  ['Enter', 'Send; during a turn, steer it'],
  ['Alt+Enter, \\ Enter', 'New line'],
  ['Ctrl+Q', "Queue for the turn's end"],
  ['Up', 'A queued or earlier message'],
  ['Down', 'Choose an answer'],
  ['Tab', 'Complete a /command or an @mention'],
  ['Shift+Tab', 'Change the mode'],
  ['Esc', 'Stop the turn, or close a list'],
  ['Esc Esc', 'Rewind'],
  ['Ctrl+O', "Print all of the last call's output"],
  ['Ctrl+B', 'Move the running command to the background'],
  ['Ctrl+C, Ctrl+D', 'Clear the input, stop, or leave'],
  ['!command', 'Run it yourself; the output goes with your next message'],
] as const;

export function allCommands({ commands }: ConversationStatus): CommandInfo[] {
  return [...SLASH_COMMANDS, ...TERMINAL_COMMANDS, ...commands].sort((a, b) => a.name.localeCompare(b.name));
}

export function helpText(status: ConversationStatus): string {
  const commands = allCommands(status).map(({ name, description }) => [`/${name}`, description] as const);
  return columns([...commands, ['', ''], ...KEYS]).join('\n');
}
