import type { SearchWeb } from '../tools/web/search';
import { askAside, type StepOptions } from './loop/step';
import type { ModelRequest } from './model/model';

const SYSTEM =
  'Search the web for the query. Report briefly what the results say, and from which source. Add nothing of your own.';
const MAX_SEARCHES = 3;

/** The API's search runs in a request of its own, so the conversation's tools stay fixed and its history small. */
export function searchThroughModel(options: StepOptions): SearchWeb {
  return async ({ query, allowed_domains: allowed, blocked_domains: blocked }, signal) => {
    const limits = allowed?.length ? { allowed_domains: allowed } : blocked?.length ? { blocked_domains: blocked } : {};
    const request: ModelRequest = {
      model: options.journal.state.preferences.model,
      effort: 'low',
      system: SYSTEM,
      tools: [{ type: 'web_search_20250305', name: 'web_search', max_uses: MAX_SEARCHES, ...limits }],
      messages: [{ role: 'user', content: query }],
    };
    const { content } = await askAside(options, 'Web search', request, signal);
    const outcomes = content.flatMap((block) =>
      block.type === 'web_search_tool_result' ? [block.content].flat() : [],
    );
    const results = outcomes.filter((outcome) => outcome.type === 'web_search_result');
    const failure = outcomes.find((outcome) => outcome.type === 'web_search_tool_result_error');
    if (failure && results.length === 0) throw new Error(`The search failed: ${failure.error_code}.`);
    if (!content.some((block) => block.type === 'server_tool_use')) throw new Error('The model service ran no search.');
    return {
      summary: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
      sources: [...new Map(results.map(({ title, url }) => [url, { title, url }])).values()],
    };
  };
}
