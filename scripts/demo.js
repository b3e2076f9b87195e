// npm run demo: a scratch copy of the sample project, against the scripted model.
import { displayVariables } from './lib/desktop.js';
import { ensureDependencies, main } from './lib/run.js';
import { openWindow } from './lib/window.js';

await main(async () => {
  ensureDependencies();
  const { importTypeScript } = await import('./lib/typescript.js');
  const { startDemo } = await importTypeScript('test/demo/demo.ts');
  const demo = await startDemo();
  process.on('exit', demo.remove);
  console.log('The model in this demo is a script. Run "Redline: Open Chat" in the editor and send any message.');
  return openWindow({
    folder: demo.root,
    env: { ...displayVariables(), ...demo.env },
    profile: demo.base,
    scratch: true,
  });
});
