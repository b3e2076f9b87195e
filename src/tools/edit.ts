import * as z from 'zod';
import { hashOf } from '../workspace/hash';
import type { Workspace } from '../workspace/workspace';
import { editCall } from './edit-call';
import { replaceText } from './text/replace';
import { defineTool, type Tool } from './tool';

export function editTool(workspace: Workspace): Tool {
  const { staged } = workspace;
  return defineTool({
    name: 'Edit',
    description:
      'Replace text in a file that you have read. Copy old_string exactly, without line numbers, ' +
      'with just enough context to be unique.',
    schema: z.object({
      file_path: z.string().min(1),
      old_string: z.string(),
      new_string: z.string(),
      replace_all: z.boolean().optional(),
    }),
    prepare({ file_path, old_string, new_string, replace_all = false }) {
      return editCall(workspace, file_path, async ({ path, label }, { seenHash, mayReveal }) => {
        const current = await staged.read(path);
        const before = current?.text ?? null;
        if (!old_string) {
          if (before)
            throw new Error('old_string is empty. Name the text to replace, or use Write for the whole file.');
          return {
            content: '',
            edits: [{ path, before, after: new_string }],
            seen: { path, text: new_string, unread: [] },
          };
        }
        if (before === null) throw new Error(`${label} does not exist. Create it with Write.`);
        if (current?.format.binary) throw new Error(`${label} is a binary file.`);
        const known = seenHash(path);
        if (!known) throw new Error(`Read ${label} before you edit it.`);
        // A miss would quote lines that the user has not let the model read.
        if (known !== hashOf(before) && !mayReveal(path)) throw new Error(`${label} has changed. Read it again first.`);
        const after = replaceText(before, old_string, new_string, replace_all);
        if (after === before)
          throw new Error('This edit changes nothing: new_string is the same as old_string, line ends aside.');
        const edits = [{ path, before, after }];
        if (known === hashOf(before)) return { content: '', edits, seen: { path, text: after } };
        return { content: 'Other parts of the file have changed since you read it.', edits };
      });
    },
  });
}
