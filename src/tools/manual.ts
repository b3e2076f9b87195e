import * as z from 'zod';
import { defineTool, type Tool } from './tool';

export function manualTool(): Tool {
  return defineTool({
    name: 'RedlineManual',
    deferred: true,
    readOnly: true,
    description:
      "Read Redline's own manual, to answer a question on its commands, keys, settings or behaviour. Without a page, it lists the pages.",
    schema: z.object({ page: z.string().optional() }),
    prepare: ({ page }) => ({
      subject: page ?? 'contents',
      access: {},
      async run() {
        const { PAGES } = await import('./manual-pages');
        const headings = (text: string): string => (text.match(/(?<=^##? ).+/gm) ?? []).join('; ');
        const contents = [...PAGES].map(([name, text]) => `${name}: ${headings(text)}`).join('\n');
        const content = page ? PAGES.get(page.replace(/\.md$/, '')) : contents;
        if (!content) throw new Error(`There is no page ${page}. These exist:\n${contents}`);
        return { content };
      },
    }),
  });
}
