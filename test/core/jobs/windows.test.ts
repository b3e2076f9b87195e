import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findGitBash, findPowerShell } from '../../../src/workspace/programs';
import { call } from '../../fake/server';
import { makeScratch } from '../../support/scratch';
import { bash, startTools, write } from '../../support/tools';

const powerShell = (command) => call('PowerShell', { command });

function scratchWith(...names) {
  const scratch = makeScratch({ files: Object.fromEntries(names.map((name) => [name, ''])) });
  onTestFinished(scratch.remove);
  return scratch;
}

/** A stand-in for PowerShell prints the command that it was given. Nobody can be asked, so asking shows as denial. */
function startPowerShell(permissions, options = {}) {
  const { at, env } = scratchWith('pwsh');
  fs.writeFileSync(at('pwsh'), '#!/bin/sh\nprintf "ran %s" "$REDLINE_POWERSHELL"');
  fs.chmodSync(at('pwsh'), 0o755);
  const PATH = at('.') + path.delimiter + env.PATH;
  return startTools({}, { env: { PATH }, settings: { permissions }, host: { interactive: false }, ...options });
}

async function verdicts(redline, commands) {
  const results = await redline.run(...commands.map(powerShell));
  return results.map((text, index) => {
    if (text === `ran ${commands[index]}`) return 'runs';
    return text.includes('forbids') ? 'denied' : text.includes('No rule allows') ? 'asks' : text;
  });
}

test("Git Bash is found, and never WSL's bash", () => {
  const { at } = scratchWith('Windows/System32/bash.exe', 'Git/cmd/git.exe', 'Git/bin/bash.exe', 'mine.exe');
  const wsl = at('Windows/System32');
  expect(findGitBash({ Path: wsl })).toBeUndefined();
  expect(findGitBash({ Path: wsl + path.delimiter + at('Git/cmd') })).toBe(at('Git/bin/bash.exe'));
  expect(findGitBash({ PROGRAMFILES: at('.') })).toBe(at('Git/bin/bash.exe'));
  expect(findGitBash({ PROGRAMFILES: at('.'), CLAUDE_CODE_GIT_BASH_PATH: at('mine.exe') })).toBe(at('mine.exe'));
});

test('PowerShell is found only in absolute folders of the PATH', () => {
  const { root, at } = scratchWith('pwsh');
  fs.chmodSync(at('pwsh'), 0o755);
  expect(findPowerShell({ PATH: root })).toBe(at('pwsh'));
  expect(findPowerShell({ PATH: path.relative('.', root) })).toBeUndefined();
});

test('a PowerShell command asks unless a rule allows it, and a deny rule matches any part', async () => {
  const redline = await startPowerShell({
    allow: ['PowerShell(Get-ChildItem *)', 'PowerShell(a; "$b")', 'Bash'],
    deny: ['PowerShell(Remove-Item *)', 'Bash(git push *)'],
  });
  const cases = {
    "get-childitem -Path 'C:\\é'": 'runs',
    'A; "$B"': 'runs',
    'Get-Date': 'asks',
    'Get-ChildItem . ; evil': 'asks',
    'Get-ChildItem . | evil': 'asks',
    'Get-ChildItem .\nevil': 'asks',
    'Get-ChildItem .\revil': 'asks',
    'Get-ChildItem (evil)': 'asks',
    'Get-ChildItem "$(evil)"': 'asks',
    'Get-ChildItem . > file': 'asks',
    'Get-ChildItem . && evil': 'asks',
    'Get-ChildItem . | REMOVE-ITEM': 'denied',
    'ls | % { del $_ }': 'denied',
    '$x = Re`move-Item a': 'denied',
    "& 'Remove-Item' a": 'denied',
    'pwsh -c "rm a"': 'denied',
    'C:\\Git\\git.exe  push origin': 'denied',
  };
  const found = await verdicts(redline, Object.keys(cases));
  expect(Object.fromEntries(Object.keys(cases).map((command, index) => [command, found[index]]))).toEqual(cases);
});

test.each([
  ['manual', 'runs'],
  ['plan', 'asks'],
  ['auto', 'asks'],
])('with all of PowerShell allowed, a command in %s mode %s', async (mode, verdict) => {
  const redline = await startPowerShell({ allow: ['PowerShell'] }, { mode: mode === 'manual' ? undefined : mode });
  expect(await verdicts(redline, ['a | b'])).toEqual([verdict]);
});

test('on Windows the model is told its shell, and reserved names are refused', async () => {
  const redline = await startPowerShell({ allow: ['Bash', 'PowerShell', 'Edit'] });
  const { platform } = process;
  Object.defineProperty(process, 'platform', { value: 'win32' });
  const calls = [bash('ls 2>nul'), bash('touch a/COM1'), write('aux.txt', ''), powerShell('ls 2> NUL')];
  const results = await redline
    .run(...calls, write('null.txt', ''))
    .finally(() => Object.defineProperty(process, 'platform', { value: platform }));
  expect(results.map((text) => text.includes('Windows reserves'))).toEqual([true, true, true, true, false]);
  expect(redline.fake.whole()).toContain('Windows, Git Bash');
  expect(redline.tree()).toEqual({ 'null.txt': '' });
});
