import type { Workspace } from '../workspace/workspace';
import { namedFile } from './named-file';
import type { PreparedCall, RunContext, ToolOutcome } from './tool';

/** A call that edits one file. `run` gets its real path, and its name as people say it. */
export function editCall(
  workspace: Workspace,
  given: string,
  run: (file: { path: string; label: string }, context: RunContext) => Promise<ToolOutcome>,
): PreparedCall {
  const file = namedFile(workspace, given);
  const path = file.real;
  const label = workspace.paths.label(path);
  return { subject: label, path, access: { edits: [file] }, run: (context) => run({ path, label }, context) };
}
