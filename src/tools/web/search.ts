import * as z from 'zod';
import { tagged } from '../../context/tags';
import type { Source } from '../../protocol/cards';
import { counted } from '../../protocol/wording';
import { defineTool, type Tool } from '../tool';

const domains = z.array(z.string().min(1)).optional();
const schema = z
  .object({ query: z.string().trim().min(2), allowed_domains: domains, blocked_domains: domains })
  .refine(
    (input) => !input.allowed_domains?.length || !input.blocked_domains?.length,
    'Give allowed or blocked domains, not both',
  );

type SearchQuery = z.infer<typeof schema>;
export type SearchWeb = (query: SearchQuery, signal: AbortSignal) => Promise<{ summary: string; sources: Source[] }>;

export function webSearchTool(search: SearchWeb): Tool {
  return defineTool({
    name: 'WebSearch',
    deferred: true,
    readOnly: true,
    description:
      'Search the web, for what is newer than you or outside the project. Link the sources that you rely on.',
    schema,
    prepare: (input) => ({
      subject: input.query,
      access: { network: {} },
      async run({ signal }) {
        const { summary, sources } = await search(input, signal);
        const text = [summary, ...sources.map(({ title, url }) => `- ${title}: ${url}`)].join('\n').trim();
        return {
          content: tagged('web_results', text || 'Nothing was found.'),
          brief: counted(sources.length, 'source'),
          shown: summary,
          sources,
        };
      },
    }),
  });
}
