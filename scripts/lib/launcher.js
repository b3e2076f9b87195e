#!/usr/bin/env node
// Stands in for VS Code's executable in `runTests`: takes its flags, runs the tests in code-server, exits with their code.
import { parseArgs } from 'node:util';
import { launchBrowser } from './browser.js';
import { startCodeServer } from './code-server.js';
import { main } from './run.js';

/** What the workbench logs on every start and exit. */
const CHATTER =
  /^(Resolv\w+ connection token|Creating a socket|\[reconnection-|\[Service Worker|\w+ (fetching )?additional builtin|Canceled$)/;

await main(async (args) => {
  const { values, positionals } = parseArgs({ args, strict: false });
  const server = await startCodeServer({
    command: JSON.parse(values['code-server']),
    data: values['user-data-dir'],
    extensions: values['extensions-dir'],
    env: process.env,
    trusted: values['disable-workspace-trust'],
  });
  const browser = await launchBrowser(values.browser);
  try {
    const page = await browser.newPage();
    const { promise: finished, resolve: finish } = Promise.withResolvers();
    const giveUp = (why) => {
      console.error(why);
      finish(1);
    };
    // In a test run, the workbench reports through these two functions.
    await page.exposeFunction('codeAutomationLog', (level, parts) => {
      if (level !== 'debug' && level !== 'trace' && !CHATTER.test(parts[0])) console.log(...parts);
    });
    await page.exposeFunction('codeAutomationExit', (code) => finish(code));
    page.on('crash', () => giveUp('The browser crashed.'));
    void server.exited.then(() => finish(1));
    setTimeout(giveUp, 10 * 60_000, 'The tests did not end within ten minutes.');

    const payload = ['extensionDevelopmentPath', 'extensionTestsPath'].map((flag) => [
      flag,
      `vscode-remote://${server.host}${encodeURI(values[flag])}`,
    ]);
    await page.goto(server.urlOf(positionals[0], { payload: JSON.stringify(payload) }), { waitUntil: 'commit' });
    return await finished;
  } finally {
    await browser.close();
    await server.stop();
  }
});
