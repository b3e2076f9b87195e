import type { Workspace } from '../workspace/workspace';
import { bashTool } from './bash';
import { deleteTool } from './delete';
import { editTool } from './edit';
import { globTool } from './glob';
import { grepTool } from './grep';
import { manualTool } from './manual';
import { moveTool } from './move';
import { notebookEditTool } from './notebook-edit';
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
    notebookEditTool,
    manualTool,
  ];
  return factories.map((factory) => factory(workspace));
}
