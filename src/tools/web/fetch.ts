import * as z from 'zod';
import { tagged } from '../../context/tags';
import { defineTool, type Tool } from '../tool';
import { webAddress } from './address';

const PAGE_CHARACTERS = 50_000;

export const webFetchTool: Tool = defineTool({
  name: 'WebFetch',
  deferred: true,
  readOnly: true,
  description: 'Fetch a web page as Markdown. It runs no scripts and has no sign-in.',
  schema: z.object({
    url: z.string().min(1),
    prompt: z.string().optional().describe('What you want from it, for the user to see'),
    offset: z.int().nonnegative().optional().describe('Character to start at'),
  }),
  prepare({ url: given, prompt, offset = 0 }) {
    const url = webAddress(given);
    return {
      subject: url.href,
      purpose: prompt,
      access: { network: { host: url.hostname } },
      async run({ signal }) {
        const end = offset + PAGE_CHARACTERS;
        const page = await (await import('./page')).fetchPage(url, end, signal);
        if ('redirectsTo' in page) {
          const content = `It redirects to another host, which needs its own permission. To follow, fetch ${page.redirectsTo.href}`;
          return { content, brief: `redirects to ${page.redirectsTo.host}` };
        }
        const more = end < page.text.length ? `\n[There is more. Go on with offset ${end}.]` : '';
        const sources = [{ url: page.url.href, title: page.url.href }];
        return { content: tagged('web_page', page.text.slice(offset, end), { url: page.url.href }) + more, sources };
      },
    };
  },
});
