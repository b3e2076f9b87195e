// One real editor on a scratch project, talking to the strict fake. Scripts use this too, so it knows nothing of vitest.
import fs from 'node:fs';
import path from 'node:path';
import { launchBrowser } from '../../../scripts/lib/browser.js';
import { OFFLINE_SETTINGS, QUIET_SETTINGS, startCodeServer, writeSettings } from '../../../scripts/lib/code-server.js';
import { startFake } from '../../fake/server';
import { makeScratch, temporaryFilesIn } from '../../support/scratch';
import { driveWorkbench, PATIENCE_MS } from './workbench';

const THEMES = {
  dark: { id: 'Dark Modern', className: 'vs-dark' },
  light: { id: 'Light Modern', className: 'vs' },
  highContrast: { id: 'Default High Contrast', className: 'hc-black' },
};

/** Nothing may pop up over a click or alter what a test types. */
const STEADY_SETTINGS = {
  ...QUIET_SETTINGS,
  'editor.quickSuggestions': { other: 'off', comments: 'off', strings: 'off' },
  'editor.suggestOnTriggerCharacters': false,
  'editor.hover.enabled': 'off',
  'editor.lightbulb.enabled': 'off',
  'editor.minimap.enabled': false,
  'editor.cursorBlinking': 'solid',
  'workbench.hover.delay': 600_000,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'typescript.tsserver.useSyntaxServer': 'never',
  'workbench.reduceMotion': 'on',
  'security.workspace.trust.startupPrompt': 'never',
  'window.confirmBeforeClose': 'never',
};

/**
 * `tools` comes from `prepareEditor`. In `env`, `undefined` takes a variable away. `settings` are VS Code's user
 * settings. `git` commits the files first. Without `trusted`, the window is in Restricted Mode.
 */
export async function launchEditor(
  tools,
  {
    files = {},
    homeFiles = {},
    script = [],
    fakeOptions = {},
    env = {},
    settings = {},
    theme = 'dark',
    trusted = true,
    git = false,
    viewport = { width: 1400, height: 900 },
    deviceScaleFactor = 1,
  } = {},
) {
  const cleanUps = [];
  async function close() {
    while (cleanUps.length > 0) await cleanUps.pop()();
  }

  try {
    const fake = await startFake(script, fakeOptions);
    cleanUps.push(fake.close);
    const scratch = makeScratch({ files, homeFiles, url: fake.url });
    cleanUps.push(scratch.remove);
    if (git) scratch.commitAll();

    const data = path.join(scratch.base, 'data');
    writeSettings(data, 'User', { ...STEADY_SETTINGS, 'workbench.colorTheme': THEMES[theme].id, ...settings });
    const changedSettings = { ...OFFLINE_SETTINGS };
    /** Changes settings of the open window, which notices a moment later. code-server watches only the machine's. */
    const setSettings = (more) => writeSettings(data, 'Machine', Object.assign(changedSettings, more));

    const editorEnv = { ...scratch.env, ...temporaryFilesIn(scratch), ...env };
    const starting = [
      startCodeServer({ ...tools, data, trusted, env: editorEnv }).then((started) => {
        cleanUps.push(started.stop);
        return started;
      }),
      launchBrowser(tools.browser).then((started) => {
        cleanUps.push(() => started.close());
        return started;
      }),
    ];
    await Promise.allSettled(starting);
    const [server, browser] = await Promise.all(starting);

    const permissions = ['clipboard-read', 'clipboard-write'];
    const page = await browser.newPage({ viewport, deviceScaleFactor, permissions, locale: 'en-US' });
    page.setDefaultTimeout(PATIENCE_MS);
    const workbench = driveWorkbench(page);
    await page.goto(server.urlOf(scratch.root), { waitUntil: 'commit' });
    await workbench.ready();

    return {
      ...scratch,
      ...workbench,
      fake,
      server,
      data,
      close,
      setSettings,
      async setTheme(name) {
        setSettings({ 'workbench.colorTheme': THEMES[name].id });
        await page.locator(`.monaco-workbench.${THEMES[name].className}`).waitFor();
      },
      /** Leaves Restricted Mode. */
      async trust() {
        await workbench.command('Workspaces: Manage Workspace Trust');
        await page
          .getByRole('button', { name: /^Trust\b/ })
          .first()
          .click();
        await page.locator('.workspace-trust-editor.trusted').waitFor();
        await page
          .locator('.monaco-modal-editor-block')
          .getByRole('button', { name: /^Close/ })
          .first()
          .click();
        await page.locator('.workspace-trust-editor').waitFor({ state: 'hidden' });
      },
      /** What the extension hosts logged; activation errors are here. */
      hostLog: () =>
        fs
          .readdirSync(data, { recursive: true })
          .filter((name) => name.endsWith('remoteexthost.log'))
          .map((name) => fs.readFileSync(path.join(data, name), 'utf8'))
          .join('\n'),
    };
  } catch (error) {
    await close();
    throw error;
  }
}
