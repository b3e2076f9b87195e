import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { inRoot } from '../../scripts/lib/run.js';
import { ensureBrowser } from '../../scripts/lib/tools.js';
import { small } from '../core/mcp/support';
import { call } from '../fake/server';
import { writeFiles } from '../support/scratch';
import { openPanel } from './page';

test('/mcp shows state and stderr as text, and adds, disables, reconnects and removes', async () => {
  const dying = { command: 'sh', args: ['-c', 'cat said.txt >&2; exit 3'] };
  const { page, ask, shows, button, write } = await openPanel({
    files: { 'said.txt': '<b>no database</b>' },
    homeFiles: { '.claude.json': { mcpServers: { dying } } },
  });
  await ask('/mcp');
  await shows('It exited with status 3.');
  await shows('<b>no database</b>');
  write('said.txt', 'still none');
  await button('Reconnect').click();
  await shows('still none');
  await button('Remove').click();
  await button('Delete').click();
  await shows('None yet.');

  await button('Add a server').click();
  await page.getByRole('textbox', { name: 'Command or address' }).fill(`node "${small().args[0]}"`);
  await button('Add').click();
  await page.getByRole('alert').getByText('Name the server').waitFor();
  await page.getByRole('textbox', { name: 'Name' }).fill('small');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: /^small.*12 tools/ }).click();
  await button('Disable').click();
  await button('Enable').click();
  await shows('12 tools');
});

test('"Add a browser" lets the agent click through a local page, and its screenshot shows in the chat', async () => {
  const site = http.createServer((_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end(`<button onclick="this.textContent = 'Paid ' + 6 * 7">Pay</button>`),
  );
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void site.close().closeAllConnections());
  const { page, ask, shows, button, fake, home, agent } = await openPanel();
  // This npx runs the installed package, if that is the version asked for, with a browser that stays on this machine.
  const { version } = JSON.parse(fs.readFileSync(inRoot('node_modules/@playwright/mcp/package.json'), 'utf8'));
  const launchOptions = {
    executablePath: process.env.CHROMIUM_PATH ?? (await ensureBrowser()),
    headless: true,
    chromiumSandbox: false,
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  };
  writeFiles(home, {
    'browser.json': { browser: { browserName: 'chromium', launchOptions } },
    'bin/npx': `#!/bin/sh\n[ "$2" = @playwright/mcp@${version} ] && shift 2 &&
exec "${process.execPath}" "${inRoot('node_modules/@playwright/mcp/cli.js')}" --config "$HOME/browser.json" "$@"`,
    '.claude/settings.json': {
      permissions: { allow: ['mcp__playwright'] },
      env: { PATH: `${home}/bin:/usr/bin:/bin` },
    },
  });
  fs.chmodSync(`${home}/bin/npx`, 0o755);
  await ask('/mcp');
  await button('Add a browser').click();
  await shows(/\d+ tools/);
  expect(agent.mcp.status.servers).toMatchObject([{ name: 'playwright', scope: 'local', warnings: [] }]);
  await button('Close mcp').click();

  const browser = (tool, input = {}) => call(`mcp__playwright__browser_${tool}`, input);
  const look = browser('snapshot');
  fake.script(
    browser('navigate', { url: `http://127.0.0.1:${site.address().port}/` }),
    browser('click', { target: 'button' }),
    look,
    browser('take_screenshot'),
    'It is paid.',
  );
  await ask();
  await page.getByText('It is paid.').first().waitFor({ timeout: 60_000 });
  expect(fake.resultOf(look).text).toContain('Paid 42');
  await page.getByRole('log').locator('img[src^="data:image/"]').waitFor();
});
