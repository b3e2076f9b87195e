import type { Paths } from '../workspace/paths';
import type { PreparedCall, RunContext, ToolOutcome } from './tool';

/** A call that edits one file. `run` gets its real path, and its name as people say it. */
export function editCall(
  paths: Paths,
  given: string,
  run: (file: { path: string; label: string }, context: RunContext) => Promise<ToolOutcome>,
): PreparedCall {
  const file = paths.resolve(given);
  const path = file.real;
  const label = paths.label(path);
  return { subject: label, path, access: { edits: [file] }, run: (context) => run({ path, label }, context) };
}
