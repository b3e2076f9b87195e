import type { Workspace } from '../workspace/workspace';
import { assertRunnable, commandInput, requestOf, runCommand } from './command';
import { defineTool, type Tool } from './tool';

/** Windows takes no longer variable. */
const MAX_COMMAND_BYTES = 30_000;
const REDIRECT_TO_NUL = />\s*['"]?nul\b(?![\w-])/i;

export function powerShellTool(workspace: Workspace, powerShell: string): Tool {
  return defineTool({
    name: 'PowerShell',
    description:
      'Run a PowerShell command, without a profile or input. It starts in the directory that Bash is in, and ' +
      'neither its directory nor its variables carry over. The user is asked each time, so prefer Bash where it serves.',
    schema: commandInput,
    deferred: true,
    prepare(input) {
      const { command: text, description } = input;
      assertRunnable(text, MAX_COMMAND_BYTES);
      if (process.platform === 'win32' && REDIRECT_TO_NUL.test(text))
        throw new Error('Windows reserves the name nul. Redirect to $null.');
      return {
        subject: text,
        purpose: description,
        access: { command: { text, parts: [], unclear: 'It is PowerShell.', isPowerShell: true } },
        run: (context) => runCommand(workspace, { ...requestOf(input), powerShell }, context),
      };
    },
  });
}
