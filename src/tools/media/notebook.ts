import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { counted, shortened } from '../../protocol/wording';
import { outside } from '../../store/unread';
import type { Page } from '../tool';
import { admitImage, type MediaBlock } from './image';

const MAX_PAGE_CHARACTERS = 100_000;
const MAX_OUTPUT_CHARACTERS = 4000;
const MAX_PAGE_IMAGES = 10;

const multiline = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(''))]);
const bundle = z.record(z.string(), multiline.catch(''));
const outputSchema = z.object({
  text: multiline.optional(),
  data: bundle.optional(),
  ename: z.string().optional(),
  evalue: z.string().optional(),
  traceback: z.array(z.string()).optional(),
});
const cellSchema = z.object({
  id: z.string().optional().catch(undefined),
  cell_type: z.string(),
  source: multiline,
  outputs: z.array(outputSchema.catch({})).catch([]),
});
const notebookSchema = z.object({ cells: z.array(cellSchema), nbformat_minor: z.number().catch(0) });

export type Notebook = z.infer<typeof notebookSchema>;
type Cell = z.infer<typeof cellSchema>;

/** Nothing for a file that is no notebook of format 4, such as one with a merge conflict. */
export function parseNotebook(text: string): Notebook | undefined {
  try {
    return notebookSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Before format 4.5, cells have no ids. */
export function idOf(cell: Cell, index: number): string {
  return cell.id ?? `cell-${index}`;
}

/** Up to `limit` cells, from the `first`, counted from 1. */
export async function readCells({ cells }: Notebook, first: number, limit: number): Promise<Page> {
  if (cells.length === 0) return { content: 'The notebook has no cells.', brief: 'empty' };
  if (first > cells.length) throw new Error(`The notebook has only ${counted(cells.length, 'cell')}.`);
  const content: MediaBlock[] = [];
  const room = { characters: MAX_PAGE_CHARACTERS, images: MAX_PAGE_IMAGES };
  let last = first - 1;
  for (const cell of cells.slice(first - 1, first - 1 + limit)) {
    if (room.characters <= 0 || room.images <= 0) break;
    const id = idOf(cell, last++);
    const images = cell.outputs.flatMap(({ data }) => data?.['image/png'] || data?.['image/jpeg'] || []);
    const text = describe(cell, id);
    content.push({ type: 'text', text });
    for (const image of images.slice(0, MAX_PAGE_IMAGES))
      content.push(...(await admitImage(Buffer.from(image, 'base64'), `from cell ${id}`)));
    if (images.length > MAX_PAGE_IMAGES)
      content.push({ type: 'text', text: `[${counted(images.length - MAX_PAGE_IMAGES, 'more image')} left out]` });
    room.characters -= text.length;
    room.images -= images.length;
  }
  if (last < cells.length)
    content.push({ type: 'text', text: `[Cells ${first}-${last} of ${cells.length}. Go on with offset ${last + 1}.]` });
  return {
    content,
    brief: last - first + 1 === cells.length ? counted(last, 'cell') : `cells ${first}–${last}`,
    unread: outside(first, last, cells.length),
  };
}

function describe({ cell_type, source, outputs }: Cell, id: string): string {
  const output = outputs.map(outputText).filter(Boolean).join('\n');
  const printed =
    output && `\n<output>\n${shortened(stripVTControlCharacters(output), MAX_OUTPUT_CHARACTERS)}\n</output>`;
  return `<cell id="${id}" type="${cell_type}">\n${shortened(source, MAX_PAGE_CHARACTERS)}${printed}\n</cell>`;
}

function outputText({ text, data, ename, evalue, traceback = [] }: Cell['outputs'][number]): string {
  if (ename) return [`${ename}: ${evalue}`, ...traceback].join('\n');
  if (!data) return text?.trimEnd() ?? '';
  return data['text/plain'] ?? data['text/markdown'] ?? `[${Object.keys(data).join(', ')}]`;
}
