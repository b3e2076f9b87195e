import * as z from 'zod';
import { hashOf } from '../workspace/hash';
import type { Workspace } from '../workspace/workspace';
import { editCall } from './edit-call';
import { replaceWhole } from './text/replace';
import { defineTool, type Tool } from './tool';
import { refuseFolderName } from './whole-file';

export function writeTool(workspace: Workspace): Tool {
  const { staged } = workspace;
  return defineTool({
    name: 'Write',
    description:
      'Create a file, and its folders, or replace the whole of one that you have read. For a part, use Edit.',
    schema: z.object({ file_path: z.string().min(1), content: z.string() }),
    prepare({ file_path, content }) {
      refuseFolderName(file_path);
      return editCall(workspace, file_path, async ({ path, label }, { seenHash, unreadOf }) => {
        const current = await staged.read(path);
        if (current?.format.binary) throw new Error(`${label} is a binary file.`);
        if (current?.text && seenHash(path) !== hashOf(current.text)) {
          const problem = seenHash(path) ? 'has changed since you read it' : 'already exists';
          throw new Error(`${label} ${problem}. Read it before you replace it.`);
        }
        const [unread] = unreadOf(path);
        if (current?.text && unread) {
          throw new Error(
            `You have not seen all of ${label}, so this could drop some of it. Use Edit, or Read on from offset ` +
              `${unread[0]}. If lines are too long to read and nothing is to stay, Delete it first.`,
          );
        }
        const after = current ? replaceWhole(current.text, content.replace(/^\ufeff/, '')) : content;
        if (after === current?.text) return { content: `${label} already holds this text.`, brief: 'unchanged' };
        return {
          content: '',
          edits: [{ path, before: current?.text ?? null, after }],
          seen: { path, text: after, unread: [] },
        };
      });
    },
  });
}
