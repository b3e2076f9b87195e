import fs from 'node:fs';
import path from 'node:path';
import { expect, inject, test } from 'vitest';
import { inRoot } from '../../scripts/lib/run.js';
import { startEditor } from './driver';

test('the VSIX is small, holds no native module or test, and carries its licences', () => {
  const { extensions } = inject('editorTools');
  const folder = path.join(
    extensions,
    fs.readdirSync(extensions).find((name) => name.includes('redline-agent')),
  );
  const read = (name) => fs.readFileSync(path.join(folder, name), 'utf8');
  const names = fs.readdirSync(folder, { recursive: true });
  expect(fs.statSync(process.env.REDLINE_VSIX ?? inRoot('redline.vsix')).size).toBeLessThan(4_000_000);
  expect(names.filter((name) => /\.(node|map|ts)$|node_modules|^test/.test(name))).toEqual([]);
  for (const bundled of ['@anthropic-ai/sdk', 'preact', '@vscode/codicons'])
    expect(read('dist/licences.txt')).toContain(`${bundled} `);
  const oldest = /\d+\.\d+/.exec(JSON.parse(read('package.json')).engines.vscode)[0];
  expect(read(names.find((name) => /^readme\.md$/i.test(name)))).toContain(`VS Code ${oldest} or later`);
});

test('the walkthrough leads to the chat', async () => {
  const editor = await startEditor();
  await editor.command('Welcome: Open Walkthrough...');
  await editor.pick('Get started with Redline');
  await editor.page.getByRole('button', { name: 'Open Chat' }).first().click();
  await editor.messageFocused();
});
