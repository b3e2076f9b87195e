import type { Paths } from '../../workspace/paths';
import type { CommandFacts } from './facts';

let walker: Promise<typeof import('./walk')> | undefined;

/** What a bash command would do if it started in `directory`. It lists folders and follows links, but reads no file. */
export async function analyseCommand(command: string, directory: string, paths: Paths): Promise<CommandFacts> {
  const { walkCommand } = await (walker ??= import('./walk'));
  return walkCommand(command, directory, paths);
}
