import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** The first line of what a program says to `--version`. It throws if the program does not run. */
export async function versionOf(program: string, env: NodeJS.ProcessEnv): Promise<string> {
  const { stdout } = await promisify(execFile)(program, ['--version'], { env, timeout: 10_000, windowsHide: true });
  return stdout.split('\n')[0]!.trim();
}
