import * as z from 'zod';
import type { Workspace } from '../workspace/workspace';
import { assertRunnable, commandInput, requestOf, runCommand } from './command';
import { analyseCommand, loadAnalyser, type Peek } from './shell/analyse';
import { defineTool, type PreparedCall, type RunsUnasked, type Tool } from './tool';

const DEFAULT_MONITOR_MS = 300_000;
const MAX_MONITOR_MS = 3_600_000;

export function bashTool(workspace: Workspace): Tool {
  return defineTool({
    name: 'Bash',
    description:
      'Run a bash command. The directory carries over to the next call; variables do not. There is no terminal ' +
      'and no input, and whatever the command leaves running is ended.',
    schema: commandInput,
    warmUp: () => Promise.all([workspace.shell.environment(), loadAnalyser()]),
    prepare: (input, runsUnasked) => prepareBash(workspace, requestOf(input), runsUnasked),
  });
}

export function monitorTool(workspace: Workspace): Tool {
  return defineTool({
    name: 'Monitor',
    description:
      'Watch something: run a bash command in the background, and be told the lines that it prints, in batches. ' +
      'Each batch costs a request, so filter to the lines that matter (grep --line-buffered), failures included.',
    schema: z.object({
      command: z.string().min(1),
      description: z.string().optional().describe('What is watched, in a few words'),
      timeout_ms: z.number().positive().optional().describe('300000 unless set, 3600000 at most'),
    }),
    deferred: true,
    prepare({ command: text, description, timeout_ms = DEFAULT_MONITOR_MS }) {
      const timeoutMs = Math.min(timeout_ms, MAX_MONITOR_MS);
      return prepareBash(workspace, { kind: 'monitor', text, description, timeoutMs });
    },
  });
}

async function prepareBash(
  workspace: Workspace,
  request: ReturnType<typeof requestOf>,
  runsUnasked?: RunsUnasked,
): Promise<PreparedCall> {
  assertRunnable(request.text);
  const { shell, paths, staged } = workspace;
  const peek: Peek = async (command, directory) => {
    // Changes that are accepted before it runs would alter what a listing prints.
    const mayRun = staged.all().length === 0 && (await runsUnasked?.({ command: command.text }, { command }));
    return mayRun ? shell.peek(command.text, directory) : undefined;
  };
  return {
    subject: request.text,
    purpose: request.description,
    access: { command: await analyseCommand(request.text, shell.directory, paths, peek) },
    run: (context) => runCommand(workspace, request, context),
  };
}
