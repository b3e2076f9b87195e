// The parts of the VS Code host that need no editor.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json';
import { targetOfCode } from '../../src/hosts/vscode/code-target';
import { commands } from '../../src/hosts/vscode/commands';
import { findRipgrep } from '../../src/hosts/vscode/ripgrep';
import { makeScratch } from '../support/scratch';

test.each(['redline.baseUrl', 'redline.provider'])('no workspace can set %s', (name) => {
  expect(manifest.contributes.configuration.properties[name].scope).toBe('machine');
});

test('the manifest declares exactly the commands that exist', () => {
  expect(manifest.contributes.commands.map(({ command }) => command).sort()).toEqual(Object.keys(commands).sort());
});

test('ripgrep is found in each layout of the editor, then on the PATH', () => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const find = () => findRipgrep(scratch.root, { PATH: scratch.at('bin') });
  expect(find).toThrow('Install ripgrep');
  for (const folder of [
    'bin',
    'node_modules.asar.unpacked/@vscode/ripgrep/bin',
    'node_modules/@vscode/ripgrep/bin',
    `node_modules/@vscode/ripgrep-universal/bin/${process.platform}-${process.arch}`,
  ]) {
    const name = path.join(folder, process.platform === 'win32' ? 'rg.exe' : 'rg');
    scratch.write(name, '');
    fs.chmodSync(scratch.at(name), 0o755);
    expect(find()).toBe(scratch.at(name));
  }
});

describe('a code block with nothing selected', () => {
  const script = 'function a() {\n  return 1;\n}\n\nfunction b() {\n  return 2;\n}\n';
  const atCursor = { startLine: 4, endLine: 3 };
  test.each([
    ['replaces its definition', script, 'function b() {\n  return 3;\n}', { startLine: 5, endLine: 7 }],
    ['does so with CRLF', script.replaceAll('\n', '\r\n'), 'function a() {\n  x;\n}\n', { startLine: 1, endLine: 3 }],
    [
      'does so by indentation',
      'def a():\n  x\n\n  y\n\ndef b():\n  z\n',
      'def a():\n  w',
      { startLine: 1, endLine: 4 },
    ],
    ['is inserted when it is new', script, 'function c() {\n  return 3;\n}', atCursor],
    ['is inserted when it holds more', script, 'function a() {\n  x;\n}\nfunction c() {\n}', atCursor],
    ['is inserted when two places match', script + script, 'function a() {\n  x;\n}', atCursor],
  ])('%s', (_, text, code, expected) => expect(targetOfCode(text, code, 4)).toEqual(expected));
});
