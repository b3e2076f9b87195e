import type { AgentDefinition } from '../../context/agents/agents';
import { isReadOnly } from '../../tools/shell/facts';
import type { Tool } from '../../tools/tool';
import { matchesWildcard } from '../permissions/wildcard';

/** These speak to the user, or act on the conversation as a whole. */
const FOR_MAIN_AGENT = (
  'Agent AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree EndConversation TodoWrite ' +
  'UndoFileChanges CronCreate CronDelete CronList ScheduleWakeup Monitor'
).split(' ');
/** The editor's language services know the main checkout only. */
const FOR_MAIN_CHECKOUT = ['LSP'];
/** Claude Code lacks these, so whoever takes Edit or Write away does not think of them. */
const FOR_WRITERS = ['Move', 'Delete'];

export function hasTool({ tools, disallowedTools = [] }: AgentDefinition, name: string, inWorktree: boolean): boolean {
  const names = (pattern: string): boolean =>
    matchesWildcard(pattern, name) || (pattern.startsWith('mcp__') && name.startsWith(`${pattern}__`));
  if (FOR_MAIN_AGENT.includes(name) || (inWorktree && FOR_MAIN_CHECKOUT.includes(name))) return false;
  const cannotWrite = disallowedTools.includes('Edit') || disallowedTools.includes('Write');
  if (cannotWrite && FOR_WRITERS.includes(name) && !tools?.includes(name)) return false;
  return (tools?.some(names) ?? true) && !disallowedTools.some(names);
}

/** Of the tools that an agent's file asks for, those that it cannot have. Servers and skills may yet come. */
export function missingTools({ tools = [] }: AgentDefinition, exists: (name: string) => boolean): string[] {
  return tools.filter((name) => FOR_MAIN_AGENT.includes(name) || !(exists(name) || /^mcp__|Mcp|^Skill$|\*/.test(name)));
}

/** The tool, less every call that could change something. */
export function lookingOnly(tool: Tool): Tool {
  return {
    ...tool,
    async prepare(input, runsUnasked) {
      const prepared = await tool.prepare(input, runsUnasked);
      const { edits, opaque, command } = prepared.access;
      if (edits || opaque || (command && !isReadOnly(command)))
        throw new Error('You are a read-only agent, and this call is not known to be read-only. Report it instead.');
      return prepared;
    },
  };
}
