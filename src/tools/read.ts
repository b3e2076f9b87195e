import * as z from 'zod';
import { counted } from '../protocol/wording';
import { outside, type Unread } from '../store/unread';
import { FileTooLargeError, readLines } from '../workspace/disk';
import { encode, type TextFile } from '../workspace/encoding';
import { splitLines } from '../workspace/lines';
import type { Workspace } from '../workspace/workspace';
import { namedFile } from './named-file';
import { isCut, MAX_LINE_CHARACTERS, numberedLines } from './text/numbered';
import { defineTool, type Page, type Tool, type ToolOutcome } from './tool';

const DEFAULT_LINES = 2000;
const IMAGE_NAME = /\.(png|jpe?g|gif|webp|bmp|tiff?|heic|avif)$/i;
const PDF_NAME = /\.pdf$/i;

export function readTool(workspace: Workspace): Tool {
  const { paths, staged } = workspace;
  return defineTool({
    name: 'Read',
    description: `Read a file, with line numbers, up to ${DEFAULT_LINES} lines at a time. Also images, PDFs and notebooks.`,
    readOnly: true,
    schema: z.object({
      file_path: z.string().min(1),
      offset: z.int().nonnegative().optional().describe('First line, from 1'),
      limit: z.int().positive().optional().describe('Number of lines'),
      pages: z.string().optional().describe('Of a PDF, such as "1-5"'),
    }),
    prepare({ file_path, offset, limit = DEFAULT_LINES, pages }) {
      const file = namedFile(workspace, file_path);
      const label = paths.label(file.real);
      return {
        subject: label,
        path: file.real,
        line: offset,
        access: { reads: [file] },
        async run() {
          const first = Math.max(offset ?? 1, 1);
          const content = await staged.read(file.real).catch((error: unknown) => {
            const isMedia = IMAGE_NAME.test(label) || PDF_NAME.test(label);
            if (error instanceof FileTooLargeError && !isMedia) return 'huge' as const;
            throw error;
          });
          if (content === 'huge') return pageOfHugeFile(file.real, first, Math.min(limit, DEFAULT_LINES));
          if (!content) throw new Error(`${label} does not exist. Find the file with Glob.`);
          if (
            content.text.startsWith('%PDF-') ||
            (PDF_NAME.test(label) && content.text.slice(0, 1024).includes('%PDF-'))
          ) {
            const { readPdf } = await import('./media/pdf');
            return readPdf(await encode(content), label, pages);
          }
          if (content.format.binary) return readBinary(content, label);
          const cells = /\.ipynb$/i.test(label) ? await pageOfNotebook(content.text, first, limit) : undefined;
          const { unread = [], ...outcome } = cells ?? page(content.text, first, limit);
          return { ...outcome, seen: { path: file.real, text: content.text, unread } };
        },
      };
    },
  });
}

async function readBinary(file: TextFile, label: string): Promise<ToolOutcome> {
  const [bytes, { admitImage, isImage }] = await Promise.all([encode(file), import('./media/image')]);
  if (!IMAGE_NAME.test(label) && !isImage(bytes))
    return { content: `${label} is a binary file of ${counted(bytes.length, 'byte')}.`, brief: 'binary' };
  const content = await admitImage(bytes, label);
  if (content[0]?.type === 'text') throw new Error(content[0].text);
  return { content, brief: 'image' };
}

async function pageOfNotebook(text: string, first: number, limit: number): Promise<Page | undefined> {
  const { parseNotebook, readCells } = await import('./media/notebook');
  const notebook = parseNotebook(text);
  return notebook && readCells(notebook, first, limit);
}

function page(text: string, first: number, limit: number): Page {
  const lines = splitLines(text);
  if (lines.length === 0) return { content: 'The file is empty.', brief: 'empty' };
  if (first > lines.length) throw new Error(`The file has only ${counted(lines.length, 'line')}.`);
  const rows = numberedLines(lines.slice(first - 1, first - 1 + limit), first);
  const last = first + rows.length - 1;
  const more =
    last < lines.length ? `\n[Lines ${first}-${last} of ${lines.length}. Go on with offset ${last + 1}.]` : '';
  const brief = rows.length === lines.length ? counted(lines.length, 'line') : `lines ${first}–${last}`;
  const cut = lines
    .slice(first - 1, last)
    .flatMap((line, index): Unread => (isCut(line) ? [[first + index, first + index]] : []));
  return { content: rows.join('\n') + more, brief, shown: '', unread: [...outside(first, last, lines.length), ...cut] };
}

/** The file is read only as far as the page, so its length is not known. */
async function pageOfHugeFile(file: string, first: number, limit: number): Promise<ToolOutcome> {
  const lines = await readLines(file, first, limit + 1, MAX_LINE_CHARACTERS + 2);
  if (lines.length === 0) throw new Error(`The file ends before line ${first}.`);
  if (lines.some((line) => line.includes('\0'))) return { content: 'This is a large binary file.', brief: 'binary' };
  const rows = numberedLines(lines.slice(0, limit), first);
  const next = first + rows.length;
  const more = rows.length < lines.length ? `\n[Go on with offset ${next}.]` : '';
  return { content: rows.join('\n') + more, brief: `lines ${first}–${next - 1}`, shown: '' };
}
