import type { AgentDefinition } from '../../context/agents';
import type { Tool } from '../../tools/tool';
import { isReadOnly } from '../permissions/commands';
import { matchesWildcard } from '../permissions/wildcard';

/** These speak to the user, or act on the conversation as a whole. */
const FOR_MAIN_AGENT = (
  'Agent AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree EndConversation TodoWrite ' +
  'UndoFileChanges CronCreate CronDelete CronList ScheduleWakeup Monitor'
).split(' ');
/** The editor's language services know the main checkout only. */
const FOR_MAIN_CHECKOUT = ['LSP'];

export function hasTool({ tools, disallowedTools = [] }: AgentDefinition, name: string, inWorktree: boolean): boolean {
  const names = (pattern: string): boolean =>
    matchesWildcard(pattern, name) || (pattern.startsWith('mcp__') && name.startsWith(`${pattern}__`));
  if (FOR_MAIN_AGENT.includes(name) || (inWorktree && FOR_MAIN_CHECKOUT.includes(name))) return false;
  return (tools?.some(names) ?? true) && !disallowedTools.some(names);
}

/** The tool, less every call that could change something. */
export function lookingOnly(tool: Tool): Tool {
  return {
    ...tool,
    async prepare(input) {
      const prepared = await tool.prepare(input);
      const { edits, opaque, command } = prepared.access;
      if (edits || opaque || (command && !isReadOnly(command)))
        throw new Error('You are a read-only agent, and this call is not known to be read-only. Report it instead.');
      return prepared;
    },
  };
}
