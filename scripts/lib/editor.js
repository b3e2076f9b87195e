// The tests' editor, for the tests' set-up and for scripts.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { installExtension } from './code-server.js';
import { packageExtension } from './run.js';
import { ensureBrowser, ensureCodeServer } from './tools.js';
import { importTypeScript } from './typescript.js';

/** Packages the extension, unless REDLINE_VSIX names a package, and installs it in a scratch folder. */
export async function prepareEditor() {
  const command = ensureCodeServer();
  const browser = await ensureBrowser();
  const vsix = path.resolve(process.env.REDLINE_VSIX || packageExtension());
  const extensions = fs.mkdtempSync(path.join(os.tmpdir(), 'redline-extensions-'));
  installExtension({ command, vsix, extensions });
  return {
    tools: { command, browser, extensions },
    remove: () => fs.rmSync(extensions, { recursive: true, force: true }),
  };
}

/**
 * Opens an editor with the options of test/editor/driver/launch.ts, hands it to `scene`, and closes it. `beside` names
 * the folders of other extensions to install.
 */
export async function withEditor({ beside = [], ...options }, scene) {
  const { launchEditor } = await importTypeScript('test/editor/driver/launch.ts');
  const { tools, remove } = await prepareEditor();
  try {
    for (const folder of beside)
      fs.cpSync(folder, path.join(tools.extensions, path.basename(folder)), { recursive: true });
    // Without its list, the editor takes every extension in the folder.
    if (beside.length > 0) fs.rmSync(path.join(tools.extensions, 'extensions.json'));
    const editor = await launchEditor(tools, options);
    try {
      await scene(editor);
    } finally {
      await editor.close();
    }
  } finally {
    remove();
  }
}
