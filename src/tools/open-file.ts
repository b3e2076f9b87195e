import * as z from 'zod';
import { statOf } from '../workspace/disk';
import type { LanguageServices } from '../workspace/language';
import type { Workspace } from '../workspace/workspace';
import { lineInFile } from './lsp/staged-lines';
import { namedFile } from './named-file';
import { defineTool, type Tool } from './tool';

export function openFileTool(workspace: Workspace, language: LanguageServices): Tool {
  const { paths, staged } = workspace;
  return defineTool({
    name: 'OpenFile',
    deferred: true,
    description: "Show a file at a line in the user's editor, when they ask to see it. It does not take the focus.",
    schema: z.object({ file_path: z.string().min(1), line: z.int().positive().optional() }),
    prepare({ file_path, line }) {
      const file = namedFile(workspace, file_path);
      const path = file.real;
      const label = paths.label(path);
      return {
        subject: line ? `${label}:${line}` : label,
        path,
        line,
        access: { reads: [file] },
        async run() {
          const isPending = staged.affecting(path) !== undefined;
          if (!statOf(path)?.isFile()) throw new Error(`${label} is ${isPending ? 'only staged' : 'not a file'}.`);
          await language.show(path, line && isPending ? (await lineInFile(workspace, path, line)).line : line);
          return { content: `Opened ${label}${isPending ? ', which does not hold your staged change yet' : ''}.` };
        },
      };
    },
  });
}
