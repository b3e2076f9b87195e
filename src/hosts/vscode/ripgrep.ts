import fs from 'node:fs/promises';
import path from 'node:path';

/** Where VS Code keeps its copy: since 1.122, and before. */
const LAYOUTS = [`@vscode/ripgrep-universal/bin/${process.platform}-${process.arch}`, '@vscode/ripgrep/bin'];
const MODULE_FOLDERS = ['node_modules', 'node_modules.asar.unpacked'];

export async function findRipgrep(appRoot: string, env: NodeJS.ProcessEnv): Promise<string> {
  const own = LAYOUTS.flatMap((layout) => MODULE_FOLDERS.map((modules) => path.join(appRoot, modules, layout)));
  // A relative entry would run a program of the repository's.
  const onPath = (env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  for (const folder of [...own, ...onPath]) {
    const file = path.join(folder, process.platform === 'win32' ? 'rg.exe' : 'rg');
    if (await isRunnable(file)) return file;
  }
  throw new Error('Searching needs ripgrep, which is neither in this editor nor on the PATH. Install ripgrep (rg).');
}

function isRunnable(file: string): Promise<boolean> {
  return fs.access(file, fs.constants.X_OK).then(
    () => true,
    () => false,
  );
}
