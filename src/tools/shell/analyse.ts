import type { Paths } from '../../workspace/paths';
import type { CommandFacts } from './facts';

/** Runs a command that only lists, and gives its output unless it is not allowed, long, or slow to come. */
export type Peek = (listing: CommandFacts, directory: string) => Promise<string | undefined>;

let analyser: Promise<typeof import('./look-ahead')> | undefined;

export function loadAnalyser(): Promise<typeof import('./look-ahead')> {
  return (analyser ??= import('./look-ahead'));
}

/**
 * What a bash command would do if it started in `directory`. It lists folders and follows links, but reads no file.
 * With `peek`, it also learns the arguments that a listing would give another command.
 */
export async function analyseCommand(
  command: string,
  directory: string,
  paths: Paths,
  peek?: Peek,
): Promise<CommandFacts> {
  const { walkLookingAhead } = await loadAnalyser();
  return walkLookingAhead(command, directory, paths, peek);
}
