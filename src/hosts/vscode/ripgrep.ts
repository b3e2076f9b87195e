import path from 'node:path';
import { findProgram, searchFolders } from '../../workspace/programs';

/** Where VS Code keeps its copy: since 1.122, and before. */
const LAYOUTS = [`@vscode/ripgrep-universal/bin/${process.platform}-${process.arch}`, '@vscode/ripgrep/bin'];
const MODULE_FOLDERS = ['node_modules', 'node_modules.asar.unpacked'];

export function findRipgrep(appRoot: string, env: NodeJS.ProcessEnv): string {
  const own = LAYOUTS.flatMap((layout) => MODULE_FOLDERS.map((modules) => path.join(appRoot, modules, layout)));
  const program = findProgram('rg', [...own, ...searchFolders(env)]);
  if (program) return program;
  throw new Error('Searching needs ripgrep, which is neither in this editor nor on the PATH. Install ripgrep (rg).');
}
