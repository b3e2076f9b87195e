import * as z from 'zod';
import { counted } from '../protocol/wording';
import { FileTooLargeError, readLines } from '../workspace/disk';
import { splitLines } from '../workspace/lines';
import type { Workspace } from '../workspace/workspace';
import { MAX_LINE_CHARACTERS, numberedLines } from './text/numbered';
import { defineTool, type Tool, type ToolOutcome } from './tool';

const DEFAULT_LINES = 2000;

export function readTool({ paths, staged }: Workspace): Tool {
  return defineTool({
    name: 'Read',
    description: `Read a file, with line numbers, up to ${DEFAULT_LINES} lines at a time.`,
    readOnly: true,
    schema: z.object({
      file_path: z.string().min(1),
      offset: z.int().nonnegative().optional().describe('First line, from 1'),
      limit: z.int().positive().optional().describe('Number of lines'),
    }),
    prepare({ file_path, offset, limit = DEFAULT_LINES }) {
      const file = paths.resolve(file_path);
      const label = paths.label(file.real);
      return {
        subject: label,
        path: file.real,
        line: offset,
        access: { reads: [file] },
        async run() {
          const first = Math.max(offset ?? 1, 1);
          const content = await staged.read(file.real).catch((error: unknown) => {
            if (error instanceof FileTooLargeError) return 'huge' as const;
            throw error;
          });
          if (content === 'huge') return pageOfHugeFile(file.real, first, Math.min(limit, DEFAULT_LINES));
          if (!content) throw new Error(`${label} does not exist. Find the file with Glob.`);
          if (content.format.binary) {
            return {
              content: `${label} is a binary file of ${counted(content.text.length, 'byte')}.`,
              brief: 'binary',
            };
          }
          return {
            ...page(content.text, first, limit),
            seen: { path: file.real, text: content.text },
          };
        },
      };
    },
  });
}

function page(text: string, first: number, limit: number): ToolOutcome {
  const lines = splitLines(text);
  if (lines.length === 0) return { content: 'The file is empty.', brief: 'empty' };
  if (first > lines.length) throw new Error(`The file has only ${counted(lines.length, 'line')}.`);
  const rows = numberedLines(lines.slice(first - 1, first - 1 + limit), first);
  const last = first + rows.length - 1;
  const more =
    last < lines.length ? `\n[Lines ${first}-${last} of ${lines.length}. Go on with offset ${last + 1}.]` : '';
  const brief = rows.length === lines.length ? counted(lines.length, 'line') : `lines ${first}–${last}`;
  return { content: rows.join('\n') + more, brief, shown: '' };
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
