import * as z from 'zod';
import { hashOf } from '../workspace/hash';
import type { Workspace } from '../workspace/workspace';
import { editCall } from './edit-call';
import { defineTool, type Tool } from './tool';

export function notebookEditTool(workspace: Workspace): Tool {
  const { staged } = workspace;
  return defineTool({
    name: 'NotebookEdit',
    deferred: true,
    description: 'Replace, insert or delete one cell of a Jupyter notebook (.ipynb) that you have read.',
    schema: z.object({
      notebook_path: z.string().min(1),
      new_source: z.string().describe('The whole source of the cell'),
      cell_id: z.string().min(1).optional().describe('A new cell goes after this one or, without it, first'),
      cell_type: z.enum(['code', 'markdown']).optional(),
      edit_mode: z.enum(['replace', 'insert', 'delete']).optional(),
    }),
    prepare({ notebook_path, ...edit }) {
      return editCall(workspace, notebook_path, async ({ path, label }, { seenHash }) => {
        const before = (await staged.read(path))?.text;
        if (before === undefined) throw new Error(`${label} does not exist. Create it with Write.`);
        // A whole cell is replaced, so an older reading could lose what the user has written since.
        if (seenHash(path) !== hashOf(before))
          throw new Error(`${seenHash(path) ? 'It has changed. ' : ''}Read ${label} before you edit it.`);
        const { editCell } = await import('./media/notebook-cells');
        const { after, remark } = editCell(before, edit);
        if (after === before) return { content: 'The cell already holds this source.', brief: 'unchanged' };
        return { content: remark, edits: [{ path, before, after }], seen: { path, text: after } };
      });
    },
  });
}
