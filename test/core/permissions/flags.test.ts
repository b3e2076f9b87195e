import { expect, test } from 'vitest';
import { parseOptions } from '../../../src/hosts/terminal/options';
import { startProject } from '../../support/agent';
import { runCommand } from '../../support/command';
import { bash, write } from '../../support/tools';

test.each([
  [
    ['--allowedTools', 'Bash(git log *),Edit', 'Go'],
    ['Bash(git log *)', 'Edit'],
  ],
  [
    ['--allowedTools', 'Bash(a, b)', 'WebFetch', 'mcp__db', 'Go'],
    ['Bash(a, b)', 'WebFetch', 'mcp__db'],
  ],
  [
    ['Go', '--allowed-tools=Read Edit'],
    ['Read', 'Edit'],
  ],
])('%j', (args, allow) => {
  expect(parseOptions(args)).toMatchObject({ prompt: 'Go', permissions: { settings: { permissions: { allow } } } });
});

test.each([
  [[], []],
  [['--permission-mode', 'ask'], []],
  [['--permission-mode', 'plan', '--allowedTools', 'Bash,Edit'], []],
  [['--permission-mode', 'dontAsk', '--allowedTools', 'Bash(touch *)'], ['touched']],
  [
    ['--permission-mode', 'acceptEdits', '--add-dir', '../lib'],
    ['touched', 'written', '../lib/outside'],
  ],
  [['--dangerously-skip-permissions', '--disallowedTools', 'Write'], ['touched']],
  [['--trust'], ['written']],
])('with %j a run makes %j', async (flags, made) => {
  const project = await startProject({
    files: { '../lib/a': '', '.claude/settings.json': { permissions: { allow: ['Edit(/written)'] } } },
    script: [[bash('touch touched'), write('written', ''), write('../lib/outside', '')], 'Done.'],
  });
  const { code, stderr } = await runCommand(project, ['-p', ...flags, 'Go.']);
  expect(code).toBe(0);
  expect(stderr).toContain('Allow rule in settings.json: Edit(/written)');
  expect(['touched', 'written', '../lib/outside'].filter(project.exists)).toEqual(made);
});

test('a mode that the settings switch off stops the run before any request', async () => {
  const project = await startProject({ settings: { permissions: { disableBypassPermissionsMode: 'disable' } } });
  const { code, stderr } = await runCommand(project, ['-p', '--dangerously-skip-permissions', 'Go.']);
  expect([code, project.fake.requests]).toEqual([1, []]);
  expect(stderr).toContain('switches bypassPermissions mode off');
});
