import path from 'node:path';
import * as z from 'zod';
import { worktreeFolder, type Paths } from '../workspace/paths';
import { defineTool, type Tool } from './tool';

export interface Worktrees {
  /** The name of the one that the conversation is in. */
  current(): string | undefined;
  enter(name: string): Promise<string>;
  exit(action: 'keep' | 'remove' | 'discard'): Promise<string>;
}

const NAME = /^\w[\w-]{0,63}$/;

export function worktreeTools(worktrees: Worktrees, paths: Paths): Tool[] {
  return [
    defineTool({
      name: 'EnterWorktree',
      description:
        'Go on in a git worktree under .claude/worktrees/, when the user asks for one. A new one is a copy of the ' +
        'project without its ignored files. Edits there are written at once.',
      deferred: true,
      schema: z.object({ name: z.string().optional(), path: z.string().optional().describe('An existing worktree') }),
      prepare(input) {
        if (worktrees.current()) throw new Error('You are in a worktree. Leave it first, with ExitWorktree.');
        const given = input.path ? paths.resolve(input.path).named : undefined;
        const name = given ? path.basename(given) : input.name || `work-${Date.now().toString(36)}`;
        if (!NAME.test(name)) throw new Error('A worktree\'s name is up to 64 letters, digits, "_" and "-".');
        const folder = worktreeFolder(paths.folder, name);
        if (given && given !== folder) throw new Error('Only a worktree under .claude/worktrees/ can be entered.');
        return {
          subject: paths.label(folder),
          purpose: 'Edits in a worktree are written at once, and come back to the project for your review.',
          access: { opaque: true, isolated: true },
          run: async () => ({ content: await worktrees.enter(name) }),
        };
      },
    }),
    defineTool({
      name: 'ExitWorktree',
      description:
        'Return to the project, bringing the changes of the worktree along. "remove" deletes it once they are all ' +
        'in the project.',
      deferred: true,
      schema: z.object({
        action: z.enum(['keep', 'remove']),
        discard_changes: z.boolean().optional().describe('With "remove": destroy the work instead. The user is asked.'),
      }),
      prepare({ action, discard_changes }) {
        const name = worktrees.current();
        if (!name) throw new Error('You are not in a worktree.');
        const discards = action === 'remove' && discard_changes === true;
        return {
          subject: discards ? `Delete the worktree ${name} with all the work in it` : name,
          access: discards ? { opaque: true, isolated: true } : {},
          run: async () => ({ content: await worktrees.exit(discards ? 'discard' : action) }),
        };
      },
    }),
  ];
}

/** The same tools, which work in another folder whenever `elsewhere` gives that folder's tools. */
export function relocatable(tools: Tool[], elsewhere: () => Tool[] | undefined): Tool[] {
  return tools.map((tool) => ({
    ...tool,
    prepare: (...given) => (elsewhere()?.find(({ name }) => name === tool.name) ?? tool).prepare(...given),
  }));
}
