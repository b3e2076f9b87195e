// Runs test/extension/index.ts, or the module given, inside an extension host. dist/ must be built.
import fs from 'node:fs';
import path from 'node:path';
import { downloadAndUnzipVSCode, runTests, TestRunFailedError } from '@vscode/test-electron';
import { FOR_NODE, TARGETS } from './lib/build-options.js';
import { QUIET_SETTINGS, writeSettings } from './lib/code-server.js';
import { displayVariables, hasDisplay } from './lib/desktop.js';
import { inRoot, main, ROOT } from './lib/run.js';
import { ensureBrowser, ensureCodeServer, inCache } from './lib/tools.js';
import { bundle, importTypeScript } from './lib/typescript.js';

// Some bundled libraries are CommonJS and expect these.
const WITH_REQUIRE = {
  js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url), __filename = import.meta.filename;",
};

async function chooseEditor() {
  if (hasDisplay()) {
    try {
      return { executable: await downloadAndUnzipVSCode({ cachePath: inCache('desktop') }), flags: [] };
    } catch (error) {
      console.log(`Desktop VS Code could not be downloaded (${error.message}), so the suite runs in code-server.`);
    }
  }
  const flags = [`--code-server=${JSON.stringify(ensureCodeServer())}`, `--browser=${await ensureBrowser()}`];
  return { executable: inRoot('scripts/lib/launcher.js'), flags };
}

await main(async ([suite = 'test/extension/index.ts']) => {
  const { executable, flags } = await chooseEditor();
  const { makeScratch, temporaryFilesIn } = await importTypeScript('test/support/scratch.ts');
  const scratch = makeScratch();
  process.on('exit', scratch.remove);
  const [data, extensions] = ['data', 'extensions'].map((name) => path.join(scratch.base, name));
  writeSettings(data, 'User', QUIET_SETTINGS);
  fs.cpSync(inRoot('test/extension/vendor'), path.join(extensions, 'test.vendor-1.0.0'), { recursive: true });
  // `runTests` adds to this process's environment, so each of its variables has to be taken away by name.
  const nothing = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  try {
    return await runTests({
      vscodeExecutablePath: executable,
      extensionDevelopmentPath: path.resolve(ROOT),
      extensionTestsPath: await bundle(suite, { ...FOR_NODE, target: TARGETS.editor, banner: WITH_REQUIRE }),
      extensionTestsEnv: { ...nothing, ...displayVariables(), ...scratch.env, ...temporaryFilesIn(scratch) },
      launchArgs: [scratch.root, `--user-data-dir=${data}`, `--extensions-dir=${extensions}`, ...flags],
    });
  } catch (error) {
    if (error instanceof TestRunFailedError) return 1;
    throw error;
  }
});
