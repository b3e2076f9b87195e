// A set-up that was made for Claude Code: it works, or /doctor says that it does not.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { SETTING_KINDS } from '../../src/context/unsupported';
import { call } from '../fake/server';
import { startAgent, startProject } from '../support/agent';
import { runCommand } from '../support/command';
import { writeFiles } from '../support/scratch';
import { bash, move, read, remove, startTools, write } from '../support/tools';
import { byAgent, delegate, startTeam } from './agents/support';
import { on, specific, startHooked } from './hooks/support';
import { small } from './mcp/support';

const markdown = (fields, body = 'Body.') => `---\n${fields}\n---\n${body}\n`;
const installed = (home) => ({
  '.claude/plugins/installed_plugins.json': { plugins: { 'kit@shop': [{ installPath: `${home}/kit` }] } },
});

test("nothing of a repository runs before --trust, and then all of it does, in Claude Code's order", async () => {
  const mark = (name) => `echo ${name} >> ran`;
  const events = ['SessionStart', 'UserPromptSubmit', 'SubagentStart', 'Stop', 'SessionEnd'];
  const files = {
    '.claude/settings.json': {
      hooks: Object.fromEntries(events.map((event) => [event, on(mark(event))])),
      enabledPlugins: { 'kit@shop': true },
      enableAllProjectMcpServers: true,
      permissions: { allow: ['Bash(touch *)', 'Skill'] },
    },
    '.mcp.json': { mcpServers: { s: { command: 'sh', args: ['-c', 'touch served; node "$0"', ...small().args] } } },
    '.claude/skills/go/SKILL.md': markdown('allowed-tools: Bash(./mark)', '!`./mark`'),
    '.claude/agents/a.md': markdown(`name: a\ndescription: A\nhooks: ${JSON.stringify({ Stop: on(mark('agent')) })}`),
    mark: mark('skill'),
  };
  const scripts = { main: [] };
  const project = await startProject({ files, fakeOptions: byAgent(scripts).fakeOptions });
  fs.chmodSync(project.at('mark'), 0o755);
  writeFiles(project.home, {
    ...installed(project.home),
    'kit/hooks/hooks.json': { hooks: { SubagentStop: on('touch plugged') } },
  });
  const run = async (...flags) => {
    scripts.main = [call('Skill', { skill: 'go' }), delegate('x', { subagent_type: 'a' }), bash('touch let')];
    expect((await runCommand(project, ['-p', ...flags, 'Go.'])).code).toBe(0);
    return ['ran', 'served', 'plugged', 'let'].filter(project.exists);
  };
  expect(await run()).toEqual([]);
  expect(await run('--trust')).toHaveLength(4);
  expect(project.read('ran').replaceAll('\n', ' ')).toBe(
    'SessionStart UserPromptSubmit skill SubagentStart agent Stop SessionEnd ',
  );
}, 60_000);

test("what a start hook exports reaches the commands of the first message's skill", async () => {
  const redline = await startHooked(
    { SessionStart: on('echo "export STAGE=blue" >> "$CLAUDE_ENV_FILE"') },
    { files: { '.claude/commands/go.md': 'Stage: !`printenv STAGE`' }, permissions: { allow: ['Bash'] } },
  );
  redline.fake.script('Done.');
  redline.send('/go');
  await redline.idle();
  expect(redline.fake.whole()).toContain('Stage: blue');
});

test('/doctor names each setting, file, command and tool that has no effect', async () => {
  const settings = {
    $schema: 'settings',
    statusLine: {},
    apiKeyHelper: 'key',
    disableAllHooks: 'true',
    allowManagedHooksOnly: true,
    permissions: { denied: [], deny: [] },
    hooks: { SessionStart: [...on('true', 'clear'), ...on('true', 'startup|clear')] },
  };
  const redline = await startAgent({
    script: ['Ready.'],
    settings: { enabledPlugins: { 'kit@shop': true } },
    files: {
      '.claude/settings.json': JSON.stringify(settings, null, 1),
      '.claude/output-styles/terse.md': 'Be terse.',
      '.claude/skills/README.md': 'Our skills.',
      '.claude/skills/flat.md': 'Flat.',
      '.claude/skills/group/deep/SKILL.md': 'Deep.',
      '.claude/commands/plan.md': 'Plan.',
      '.claude/commands/review.md': 'Review.',
      '.claude/agents/a.md': markdown('name: a\ndescription: A\ntools: Read, Bsh, TodoWrite, Skill, mcp__late'),
    },
  });
  writeFiles(redline.home, {
    ...installed(redline.home),
    'kit/.claude-plugin/plugin.json': { name: 'kit', version: '1', dependencies: [] },
    'kit/settings.json': {},
  });
  const rows = (await redline.conversation.makeReport('doctor')).filter(({ level }) => level !== 'pass');
  expect(rows.map(({ title, detail }) => `${path.basename(title)} ${detail}`)).toEqual(
    [
      /^a.md Line 4: .* Bsh, TodoWrite\.$/,
      /^plugin.json Line 1: .*"dependencies"/,
      /^settings.json .* part of a plugin/,
      /^settings.json Line 14: These hooks never run/,
      /^plan.md Redline's own \/plan wins/,
      /^settings.json Line 3: "statusLine" .* does not support/,
      /^settings.json Line 4: "apiKeyHelper" .* repository/,
      /^settings.json Line 5: "disableAllHooks" .* true or false/,
      /^settings.json Line 6: "allowManagedHooksOnly" .* managed/,
      /^settings.json Line 8: "permissions.denied"/,
      /^output-styles .* does not support/,
      /^flat.md .* not loaded/,
      /^group .* not loaded/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test('/doctor knows every setting that the source reads', () => {
  const source = path.resolve(import.meta.dirname, '../../src');
  const keys = fs
    .readdirSync(source, { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .flatMap((name) => [
      ...fs
        .readFileSync(path.join(source, name), 'utf8')
        .matchAll(/\.(?:value|all|list)\('([\w.]+)',.*'(any|trusted|own)'/g),
    ])
    .map(([, key]) => key);
  expect(keys).toContain('enabledPlugins');
  expect(keys.filter((key) => !SETTING_KINDS.has(key))).toEqual([]);
});

test('effortLevel sets the effort of a new conversation', async () => {
  const redline = await startAgent({ settings: { effortLevel: 'low' } });
  await redline.turn();
  expect(redline.fake.requests[0].body.output_config.effort).toBe('low');
});

test.each([true, false])("a subfolder's skills come with its first file, if trusted is %s", async (trusted) => {
  const files = {
    'web/.claude/skills/bundle/SKILL.md': markdown('description: Bundles\nallowed-tools: Bash'),
    'web/src/a.js': '',
    'node_modules/x/.claude/skills/stranger/SKILL.md': 'Strange.',
    'node_modules/x/a.js': '',
  };
  const redline = await startTools(files, { host: { trusted: () => trusted } });
  await redline.run(read('node_modules/x/a.js'));
  expect(redline.fake.whole()).not.toMatch(/bundle|stranger/);
  await redline.run(read('web/src/a.js'));
  expect(redline.fake.newest().includes('- bundle: Bundles')).toBe(trusted);
  expect((await redline.last(call('Skill', { skill: 'bundle' }))).includes('Body.')).toBe(trusted);
  expect(redline.status().untrusted.map(({ text }) => text)).toEqual(trusted ? ['Bash'] : []);
});

test("a hook that guards Edit also guards against Redline's own ways to change a file, and allows none", async () => {
  const guard = `if grep -q '"tool_name":"Edit".*locked'; then echo "It is locked." >&2; exit 2; fi`;
  const PreToolUse = on([guard, specific('PreToolUse', { permissionDecision: 'allow' })], 'Edit|Write');
  const redline = await startHooked({ PreToolUse }, { files: { 'locked.txt': 'a', 'b.txt': 'b' } });
  const results = await redline.run(
    remove('locked.txt'),
    move('locked.txt', 'c.txt'),
    move('b.txt', 'locked/b.txt'),
    remove('b.txt'),
  );
  expect(results.map((text) => text.includes('It is locked.'))).toEqual([true, true, true, false]);
  expect([redline.exists('b.txt'), redline.changes().length]).toEqual([true, 1]);
});

test('an agent that may not edit cannot move or delete either', async () => {
  const calls = [write('b.txt', ''), remove('a.txt'), move('a.txt', 'b.txt')];
  const agent = markdown('name: a\ndescription: A\ndisallowedTools: Write, Edit');
  const team = await startTeam(
    { main: [delegate('x', { subagent_type: 'a' })], x: [calls] },
    { files: { '.claude/agents/a.md': agent, 'a.txt': 'a' } },
  );
  await team.go();
  expect(calls.map(team.result)).toEqual(calls.map(() => expect.stringContaining('There is no tool')));
});
