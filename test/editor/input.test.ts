import { expect, test, vi } from 'vitest';
import { png } from '../core/media/samples';
import { startEditor } from './driver';

test('mentions, a pasted image and /doctor, in a workspace of two roots', async () => {
  const editor = await startEditor({
    files: {
      'both.code-workspace': JSON.stringify({ folders: [{ path: 'one' }, { path: 'two' }] }),
      'one/same.ts': 'export const first = 1;\n',
      'one/.claude/settings.json': '{\n  "a": 1\n  "b": 2\n}\n',
      'two/same.ts': 'export const wrong: number = "SECOND";\n\nexport function tally() {\n  return 7;\n}\n',
    },
    settings: {
      'terminal.integrated.defaultProfile.linux': 'bash',
      'terminal.integrated.gpuAcceleration': 'off',
      'redline.cacheLifetime': '5m',
    },
    fakeOptions: { otherwise: 'Done.' },
  });
  const { page, panel, message, fake } = editor;
  // Now and then code-server opens a workspace file without its folders.
  await vi.waitFor(async () => {
    await page.goto(editor.server.urlOf('', { workspace: editor.at('both.code-workspace') }).replace('folder=&', ''));
    await page.getByRole('treeitem', { name: 'same.ts' }).last().waitFor({ timeout: 20_000 });
  }, 90_000);
  await editor.ready();
  await editor.openChat();
  const mention = async (typed, row) => {
    await message.pressSequentially(typed);
    await panel.getByRole('option', { name: row }).click();
  };
  await mention('@twosame', /same\.ts\s*two/);

  await page.getByRole('treeitem', { name: 'same.ts' }).last().dblclick();
  await page.locator('.squiggly-error').first().waitFor();
  await editor.command('Terminal: Create New Terminal');
  await editor.pick('one');
  await page.locator('.terminal-command-decoration').first().waitFor();
  await editor.type('echo OUT$((6*7))\n');
  await page.locator('.terminal-command-decoration.codicon-terminal-decoration-success').first().waitFor();
  await editor.command('Ask Redline About the Last Commands');
  await editor.messageFocused();
  await editor.chips.getByText('Terminal output').waitFor();

  await page.locator('.terminal-wrapper.active').click();
  await editor.command('Terminal: Select All');
  await editor.command('Ask Redline About the Selection');
  await editor.messageFocused();
  await editor.chips.getByText('Terminal output').nth(1).waitFor();

  await mention('@tally', /tally.*same\.ts:3/);
  await mention('@prob', /problems/);
  await mention('@term', /terminal/);
  await page.evaluate(`navigator.clipboard.write([new ClipboardItem({
    'image/png': new Blob([new Uint8Array(${JSON.stringify([...png(2400, 30)])})], { type: 'image/png' }) })])`);
  await message.press('ControlOrMeta+V');
  await editor.chips.getByText('image.png').waitFor();
  await message.press('Enter');
  await editor.sees('Done.');

  const [{ body }] = fake.requests;
  const mentioned = body.messages[0].content.filter(({ text }) => text?.startsWith('<mention')).map(({ text }) => text);
  expect(mentioned).toEqual([
    expect.stringContaining('SECOND'),
    expect.stringMatching(/>\n3\texport function tally[^]*5\t}/),
    expect.stringContaining('same.ts:1:14 error'),
    expect.stringContaining('$ echo OUT$((6*7))\nOUT42\n[exit 0]'),
  ]);
  expect(fake.newest()).toMatch(/[$#] echo OUT.*\nOUT42\n.*one[$#]/);
  expect(body.messages[0].content.at(-2).type).toBe('image');
  expect(JSON.stringify(body)).not.toContain('"ttl":"1h"');

  await editor.send('/doctor');
  await panel.getByText('The server accepts the key.').waitFor();
  await editor.button('Open line 3').click();
  await editor.activeTab.getByText('settings.json').waitFor();

  // With no folder open, the open file still goes along.
  const payload = JSON.stringify([['openFile', `vscode-remote://${editor.at('two/same.ts')}`]]);
  await page.goto(editor.server.urlOf('', { ew: 'true', payload }).replace('folder=&', ''));
  await editor.activeTab.getByText('same.ts').waitFor();
  await editor.selectLines(4);
  await editor.command('Redline: Ask About Selection');
  await editor.messageFocused();
  await editor.send('And this?');
  await editor.sees('Done.');
  expect(fake.newest()).toMatch(/No folder is open[^]*return 7;/i);
});
