import type { Workspace } from '../workspace/workspace';
import { bashTool, monitorTool } from './bash';
import { deleteTool } from './delete';
import { editTool } from './edit';
import { globTool } from './glob';
import { grepTool } from './grep';
import { manualTool } from './manual';
import { moveTool } from './move';
import { notebookEditTool } from './notebook-edit';
import { powerShellTool } from './powershell';
import { readTool } from './read';
import type { Tool } from './tool';
import { writeTool } from './write';

export function builtInTools(workspace: Workspace): Tool[] {
  const factories = [
    readTool,
    editTool,
    writeTool,
    moveTool,
    deleteTool,
    globTool,
    grepTool,
    bashTool,
    monitorTool,
    notebookEditTool,
    manualTool,
  ];
  const { powerShell } = workspace;
  if (powerShell) factories.push(() => powerShellTool(workspace, powerShell));
  return factories.map((factory) => factory(workspace));
}
