import { exec, type ExecOptions } from 'node:child_process';
import { shortened } from '../protocol/wording';

/** Runs a short shell command with no input. A failure quotes neither the command nor its output, which may be secret. */
export function outputOf(command: string, options: ExecOptions): Promise<{ output: string; failure?: string }> {
  return new Promise((resolve) => {
    const child = exec(command, { ...options, encoding: 'utf8' }, (error, output, complaint) => {
      const ending = error?.killed ? 'it took too long' : `it ended with ${error?.code ?? error?.signal}`;
      const said = complaint.trim() && ` (${shortened(complaint.trim(), 300)})`;
      resolve({ output, failure: error ? ending + said : undefined });
    });
    child.stdin?.end();
  });
}
