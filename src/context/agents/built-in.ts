import type { AgentDefinition } from './agents';

export const DEFAULT_AGENT = 'general-purpose';

const LOOKS_ONLY = {
  tools: ['Read', 'Grep', 'Glob', 'Bash', 'LSP', 'WebFetch', 'WebSearch', 'SendMessage', 'ListAgents'],
  readOnly: true,
  omitsInstructions: true,
};

export const BUILT_IN_AGENTS: AgentDefinition[] = [
  {
    name: DEFAULT_AGENT,
    description: 'any task of several steps, edits included',
    prompt:
      'You do one task in a software project. Read before you change anything, write code that fits its ' +
      'surroundings, and check your work. Do all of the task and nothing beyond it.',
  },
  {
    ...LOOKS_ONLY,
    name: 'Explore',
    description: 'finds and explains code; read-only',
    prompt:
      'You find things in a software project. Search widely, with several calls at once, read only what matters, ' +
      'and stop as soon as you can answer. Say where you looked if you found nothing.',
  },
  {
    ...LOOKS_ONLY,
    name: 'Plan',
    description: 'designs a change; read-only',
    prompt:
      'You design a change to a software project. Study the code involved and its conventions. Give the steps in ' +
      'order, with the files that each one touches, the risks, and how to check the result.',
  },
];
