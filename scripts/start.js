// npm start [-- folder]: builds the extension and opens an editor with it.
import fs from 'node:fs';
import path from 'node:path';
import { ensureDependencies, main, SetupError } from './lib/run.js';
import { inCache } from './lib/tools.js';
import { openWindow } from './lib/window.js';

await main(async ([given = '.']) => {
  // npm runs scripts in the package's root, and INIT_CWD is where the command was typed.
  const folder = path.resolve(process.env.INIT_CWD ?? '.', given);
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new SetupError(`${folder} is not a folder.`);
  ensureDependencies();
  // npm's own variables would change what npm and nvm do inside the editor.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('npm_')));
  return openWindow({ folder, env, profile: inCache('start') });
});
