// What Bash, PowerShell and Monitor have in common.
import * as z from 'zod';
import type { JobSpec } from '../workspace/job';
import type { Workspace } from '../workspace/workspace';
import type { RunContext, ToolOutcome } from './tool';

const DEFAULT_TIMEOUT_MS = 120_000;
export const MAX_TIMEOUT_MS = 600_000;
const MAX_COMMAND_BYTES = 120_000;

export const commandInput = z.object({
  command: z.string().min(1),
  description: z.string().optional().describe('What it is for, in a few words'),
  timeout: z.number().positive().optional().describe('Milliseconds: 120000 unless set, 600000 at most'),
  run_in_background: z.boolean().optional().describe('For servers and long work. It has no timeout.'),
});

type Request = Omit<JobSpec, 'shell' | 'callId'>;

export function assertRunnable(command: string, maxBytes = MAX_COMMAND_BYTES): void {
  if (command.includes('\0')) throw new Error('A command cannot hold a NUL character.');
  if (Buffer.byteLength(command) > maxBytes)
    throw new Error(`The command is over ${maxBytes / 1000} kB. Write it to a script, and run that.`);
}

export function requestOf(input: z.infer<typeof commandInput>): Request {
  const { command: text, description, timeout = DEFAULT_TIMEOUT_MS } = input;
  if (input.run_in_background) return { kind: 'background', text, description };
  return { kind: 'foreground', text, description, timeoutMs: Math.min(timeout, MAX_TIMEOUT_MS) };
}

export async function runCommand(
  { jobs, shell, paths }: Workspace,
  request: Request,
  { callId = '', signal, onOutput }: Pick<RunContext, 'callId' | 'signal' | 'onOutput'>,
): Promise<ToolOutcome & { content: string }> {
  const job = await jobs.run({ ...request, shell, callId }, signal, onOutput);
  const shown = job.takeOutput();
  if (job.inBackground) {
    const how = job.kind === request.kind ? 'Running in the background' : 'The user moved it to the background';
    const note = `[${how} as ${job.id}. Its end is reported, so do not poll. TaskOutput reads it or waits for it; TaskStop ends it.]`;
    return { content: [shown, note].filter(Boolean).join('\n'), shown, brief: 'in the background' };
  }
  const { trouble } = job;
  const { directory } = shell;
  const moved = directory !== job.directory && `[The directory is now ${paths.label(directory)}]`;
  const content = [shown, trouble && `[${trouble}]`, moved].filter(Boolean).join('\n');
  return { content: content || '[no output]', shown, brief: trouble, failed: Boolean(trouble) };
}
