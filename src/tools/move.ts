import * as z from 'zod';
import { hashOf } from '../workspace/hash';
import type { Workspace } from '../workspace/workspace';
import { namedFile } from './named-file';
import { defineTool, type Tool } from './tool';
import { refuseFolderName, refuseLink } from './whole-file';

export function moveTool(workspace: Workspace): Tool {
  const { paths, staged } = workspace;
  return defineTool({
    name: 'Move',
    description: 'Move or rename one file.',
    schema: z.object({ file_path: z.string().min(1), new_path: z.string().min(1) }),
    prepare({ file_path, new_path }) {
      refuseFolderName(new_path);
      const from = namedFile(workspace, file_path);
      const target = namedFile(workspace, new_path);
      // A move may be meant to change just how the accents are composed.
      const to = target.real === from.real ? paths.resolve(new_path) : target;
      return {
        subject: `${paths.label(from.real)} → ${paths.label(to.real)}`,
        path: to.real,
        access: { reads: [from], edits: [from, to] },
        async run({ seenHash, unreadOf }) {
          refuseLink(from, 'mv');
          refuseLink(to, 'mv');
          if (from.real === to.real)
            throw new Error('Both paths name the same file. To change only its case, use git mv.');
          const text = (await staged.read(from.real))?.text;
          if (text === undefined) throw new Error(`${paths.label(from.real)} does not exist.`);
          const edits = [{ path: to.real, movedFrom: from.real, before: text, after: text }];
          return {
            content: '',
            edits,
            seen:
              seenHash(from.real) === hashOf(text) ? { path: to.real, text, unread: unreadOf(from.real) } : undefined,
          };
        },
      };
    },
  });
}
