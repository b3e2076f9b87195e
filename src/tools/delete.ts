import * as z from 'zod';
import type { Workspace } from '../workspace/workspace';
import { namedFile } from './named-file';
import { defineTool, type Tool } from './tool';
import { refuseLink } from './whole-file';

export function deleteTool(workspace: Workspace): Tool {
  const { paths, staged } = workspace;
  return defineTool({
    name: 'Delete',
    description: 'Delete one file.',
    schema: z.object({ file_path: z.string().min(1) }),
    prepare({ file_path }) {
      const file = namedFile(workspace, file_path);
      const label = paths.label(file.real);
      return {
        subject: label,
        // The review may quote the deleted text to the model.
        access: { reads: [file], edits: [file] },
        async run() {
          refuseLink(file, 'rm');
          const before = (await staged.read(file.real))?.text;
          if (before === undefined) throw new Error(`${label} does not exist.`);
          return { content: '', edits: [{ path: file.real, before, after: null }] };
        },
      };
    },
  });
}
