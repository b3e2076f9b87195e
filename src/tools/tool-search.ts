import * as z from 'zod';
import { counted } from '../protocol/wording';
import { defineTool, type Tool, type ToolOutcome } from './tool';

export interface ToolCatalog {
  findable(): Tool[];
  /** Makes these tools known to the model. Gives those whose definition appears where a result refers to it. */
  load(names: string[]): string[];
}

const DEFAULT_RESULTS = 5;

export function toolSearchTool(catalog: ToolCatalog): Tool {
  return defineTool({
    name: 'ToolSearch',
    description: 'Load tools that are listed only by name, before you call them.',
    readOnly: true,
    schema: z.object({
      query: z.string().min(1).describe('"select:A,B" for names, or keywords'),
      max_results: z.int().positive().optional(),
    }),
    prepare: ({ query, max_results = DEFAULT_RESULTS }) => ({
      subject: query,
      access: {},
      run() {
        const selection = /^\s*select:(.*)/is.exec(query)?.[1];
        const tools = catalog.findable();
        const found = selection === undefined ? ranked(tools, query).slice(0, max_results) : named(tools, selection);
        const names = found.map((tool) => tool.name);
        return Promise.resolve(outcome(names, catalog.load(names)));
      },
    }),
  });
}

/** The API rejects a result that mixes references with anything else. */
function outcome(names: string[], referable: string[]): ToolOutcome {
  if (names.length === 0)
    return { content: 'No listed tool matches. The tools that you already have need no loading.', brief: 'no match' };
  const references = referable.map((tool_name) => ({ type: 'tool_reference' as const, tool_name }));
  const content = references.length > 0 ? references : `Loaded: ${names.join(', ')}`;
  return { content, brief: counted(names.length, 'tool'), shown: names.join('\n') };
}

function named(tools: Tool[], selection: string): Tool[] {
  const wanted = selection.toLowerCase().split(/[\s,]+/);
  return tools.filter((tool) => wanted.includes(tool.name.toLowerCase()));
}

/** A word in the name counts for more than one in the description. A word that starts with + must be in the name. */
function ranked(tools: Tool[], query: string): Tool[] {
  const words = query.toLowerCase().match(/\+?[\p{L}\p{N}_-]+/gu) ?? [];
  const scoreOf = (tool: Tool): number => {
    const [name, description] = [tool.name.toLowerCase(), tool.description.toLowerCase()];
    const scores = words.map((word) => {
      if (word.startsWith('+')) return name.includes(word.slice(1)) ? 1 : -Infinity;
      return (name === word ? 10 : 0) + (name.includes(word) ? 3 : 0) + (description.includes(word) ? 1 : 0);
    });
    return scores.reduce((sum, score) => sum + score, 0);
  };
  return tools
    .map((tool) => ({ tool, score: scoreOf(tool) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || a.tool.name.localeCompare(b.tool.name))
    .map(({ tool }) => tool);
}
