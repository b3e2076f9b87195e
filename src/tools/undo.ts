import * as z from 'zod';
import type { FileEdit } from '../workspace/change-set';
import { isInside, type Paths } from '../workspace/paths';
import { counted } from '../protocol/wording';
import { defineTool, type Tool } from './tool';

export interface UndoPlan {
  /** Every file that was changed, or staged, in those turns. */
  paths: string[];
  /** `remarks` name what cannot be taken back. */
  edits(paths: string[]): Promise<{ edits: FileEdit[]; remarks: string[] }>;
}

const MAX_FILES = 200;

export function undoTool(paths: Paths, plan: (turns: number) => Promise<UndoPlan>): Tool {
  return defineTool({
    name: 'UndoFileChanges',
    deferred: true,
    description:
      'Take back what your edits and commands did to files, exactly, from checkpoints. Later edits by the user ' +
      'stay. When asked to undo or revert, use this rather than edit from memory or use git.',
    schema: z.object({
      turns: z
        .number()
        .int()
        .positive()
        .optional()
        .describe('How many of the latest turns that changed files: 1 unless set'),
      path: z.string().min(1).optional().describe('Only this file or folder'),
    }),
    async prepare({ turns = 1, path }) {
      const undo = await plan(turns);
      const within = path === undefined ? undefined : paths.resolve(path).real;
      const files = undo.paths.filter((file) => within === undefined || file === within || isInside(within, file));
      if (files.length > MAX_FILES) {
        throw new Error(
          `That is ${counted(files.length, 'file')}, too many to review. Give a path, or ask the user to use /rewind.`,
        );
      }
      return {
        subject: counted(files.length, 'file'),
        access: { edits: files.map((file) => paths.resolve(file)) },
        async run() {
          const { edits, remarks } = await undo.edits(files);
          if (edits.length > 0) return { content: remarks.join('\n'), edits };
          return { content: ['There is nothing to take back.', ...remarks].join('\n'), brief: 'unchanged' };
        },
      };
    },
  });
}
