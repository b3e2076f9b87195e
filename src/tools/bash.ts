import * as z from 'zod';
import type { Workspace } from '../workspace/workspace';
import { analyseCommand } from './shell/analyse';
import { defineTool, type Tool } from './tool';

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_TIMEOUT_MS = 600_000;
/** Linux takes no longer argument. */
const MAX_COMMAND_BYTES = 120_000;

export function bashTool({ paths, shell }: Workspace): Tool {
  return defineTool({
    name: 'Bash',
    description:
      'Run a bash command. The directory carries over to the next call; variables do not. There is no terminal ' +
      'and no input, and whatever the command leaves running is ended.',
    schema: z.object({
      command: z.string().min(1),
      description: z.string().optional().describe('What it is for, in a few words'),
      timeout: z.number().positive().optional().describe('Milliseconds: 120000 unless set, 600000 at most'),
    }),
    async prepare({ command, description, timeout = DEFAULT_TIMEOUT_MS }) {
      if (command.includes('\0')) throw new Error('A command cannot hold a NUL character.');
      if (Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
        throw new Error('The command is over 120 kB. Write it to a script, and run that.');
      }
      return {
        subject: command,
        purpose: description,
        access: { command: await analyseCommand(command, shell.directory, paths) },
        async run({ signal, onOutput }) {
          const timeoutMs = Math.min(timeout, MAX_TIMEOUT_MS);
          const startedIn = shell.directory;
          const { output, status, timedOut } = await shell.run(command, { timeoutMs, signal, onOutput });
          const ending = timedOut
            ? `timed out after ${timeoutMs / 1000} s`
            : signal.aborted
              ? 'stopped'
              : exitNote(status);
          const moved = shell.directory !== startedIn && `[The directory is now ${paths.label(shell.directory)}]`;
          const content = [output.trimEnd(), ending && `[${ending}]`, moved].filter(Boolean).join('\n');
          return { content: content || '[no output]', shown: output.trimEnd(), brief: ending, failed: Boolean(ending) };
        },
      };
    },
  });
}

function exitNote(status: number | string): string | undefined {
  if (status === 0) return undefined;
  return typeof status === 'number' ? `exit code ${status}` : `ended by ${status}`;
}
