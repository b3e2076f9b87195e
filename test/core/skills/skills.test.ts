import fs from 'node:fs';
import { expect, test } from 'vitest';
import { call } from '../../fake/server';
import { startProject } from '../../support/agent';
import { runCommand } from '../../support/command';
import { writeFiles } from '../../support/scratch';
import { bash, read, startTools } from '../../support/tools';

const skill = (fields, body = 'Body.') => `---\n${fields}\n---\n${body}\n`;
const use = (name, args?) => call('Skill', { skill: name, args });

async function start({ files = {}, ...options } = {}) {
  const redline = await startTools(files, { settings: undefined, ...options });
  return {
    ...redline,
    async type(text, ...steps) {
      redline.fake.script(...steps);
      redline.send(text);
      await redline.idle();
    },
    trust: () =>
      redline.handle({ type: 'trustFolder', fingerprints: redline.status().untrusted.map((item) => item.fingerprint) }),
    menu: () => redline.status().commands.map(({ name }) => name),
    async doctor() {
      redline.fake.script('Ready.');
      const rows = await redline.conversation.makeReport('doctor');
      return rows.flatMap(({ level, title, detail }) => (level === 'pass' ? [] : `${title} ${detail}`));
    },
  };
}

test('without skills, the model hears nothing of them', async () => {
  const redline = await start();
  await redline.turn();
  expect(redline.fake.requests[0].sent).not.toMatch(/skill/i);
});

test("only descriptions are sent until one is used, and then the skill's own files can be read", async () => {
  const homeFiles = {
    '.claude/skills/pdf/SKILL.md': skill('description: Fills forms: all kinds', 'Read forms.md for $0.'),
    '.claude/skills/pdf/forms.md': 'The forms.',
    '.claude/skills/deploy/SKILL.md': skill('description: Ships\ndisable-model-invocation: true'),
    '.claude/other.txt': 'Not its own.',
  };
  const files = {
    '.claude/skills/pdf/SKILL.md': skill('description: Loses'),
    '.claude/skills/lore/SKILL.md': skill('user-invocable: false', '# Old lore\n\nMore.'),
    '.claude/commands/git/fix.md': 'Fix it.',
  };
  const redline = await start({ files, homeFiles, host: { interactive: false } });
  expect(redline.menu().sort()).toEqual(expect.arrayContaining(['deploy', 'git:fix', 'pdf']));
  expect(redline.menu()).not.toContain('lore');
  const reads = ['skills/pdf/forms.md', 'other.txt'].map((name) => read(`~/.claude/${name}`));
  expect(await redline.run(use('pdf', '"tax 1" x'), ...reads, use('deploy'))).toEqual([
    expect.stringContaining('Read forms.md for tax 1.'),
    expect.stringContaining('The forms.'),
    expect.stringMatching(/^Error: .*outside/),
    expect.stringContaining('Only the user'),
  ]);
  expect(redline.fake.newest(0)).toContain('- pdf: Fills forms: all kinds\n- lore: Old lore\n- git:fix: Fix it.');
  expect(redline.fake.requests[0].sent).not.toMatch(/forms\.md|Ships|Loses/);
});

test('a typed command brings its files and output, but no secret, and compaction does not run it again', async () => {
  const body = 'Count: !`echo x >> count; cat count`\nSee @$0, @.env and @~/notes.txt';
  const homeFiles = { '.claude/commands/look.md': skill('allowed-tools: Bash', body), 'notes.txt': 'private' };
  const redline = await start({ files: { 'a.txt': 'alpha', '.env': 'KEY=private' }, homeFiles });
  const overflow = { status: 400, message: 'prompt is too long: 1000001 tokens > 1000000 maximum' };
  await redline.type('/look a.txt', overflow, 'A summary.', 'Seen.');
  expect(redline.items('summary')).toHaveLength(1);
  expect(redline.fake.newest()).toMatch(/Count: x\n[^]*alpha/);
  expect(redline.fake.whole(0)).not.toContain('private');
  expect(redline.read('count')).toBe('x\n');
});

test("a repository's allowed-tools wait for trust, last until the next message, and beat no deny rule", async () => {
  const files = { '.claude/commands/mark.md': skill('allowed-tools: Bash(touch *), Bash(mkdir:*)', '!`touch inline`') };
  const settings = { permissions: { deny: ['Bash(touch denied)'] } };
  const redline = await start({ files, settings, host: { interactive: false } });
  await redline.type('/mark');
  expect(redline.notices().join()).toMatch(/not sent.*touch inline/);
  expect([redline.exists('inline'), redline.fake.requests]).toEqual([false, []]);
  await redline.trust();
  await redline.type('/mark', [bash('touch during'), bash('touch denied')], 'Done.');
  await redline.run(bash('touch after'));
  expect(['inline', 'during', 'denied', 'after'].filter(redline.exists)).toEqual(['inline', 'during']);
  redline.write('.claude/commands/mark.md', skill('allowed-tools: Bash', '!`touch again`'));
  await redline.type('/mark');
  expect(redline.exists('again')).toBe(false);
});

test('the model asks before it uses a skill that grants something', async () => {
  const redline = await start({ homeFiles: { '.claude/skills/clean/SKILL.md': skill('allowed-tools: Bash(rm:*)') } });
  const result = redline.last(use('clean'));
  expect(await redline.prompt()).toMatchObject({
    reason: expect.stringContaining('Bash(rm:*)'),
    remember: { rules: ['Skill(clean *)'] },
  });
  await redline.answer('allow');
  expect(await result).toContain('Body.');
});

test('model and disallowed-tools hold until the next message, and hooks from then on', async () => {
  const hooks = `hooks:\n  Stop:\n    - hooks:\n        - { type: command, command: echo x >> stops }`;
  const homeFiles = { '.claude/skills/quiet/SKILL.md': skill(`model: haiku\ndisallowed-tools: Bash\n${hooks}`) };
  const redline = await start({ homeFiles });
  await redline.turn();
  const refused = bash('echo hi');
  await redline.type('/quiet', refused, 'Done.');
  expect(redline.fake.resultOf(refused).text).toMatch(/rule Bash in .*SKILL.md forbids/);
  expect(await redline.last(bash('echo hi'))).toBe('hi');
  expect(redline.fake.requests.map(({ body }) => body.model.includes('haiku'))).toEqual([
    false,
    true,
    true,
    false,
    false,
  ]);
  expect(redline.read('stops')).toBe('x\nx\n');
});

test('context: fork runs in a subagent, typed or called', async () => {
  const files = {
    '.claude/skills/dig/SKILL.md': skill('description: Digs\ncontext: fork\nagent: Explore', 'Find $0.'),
  };
  const redline = await start({ files });
  await redline.type('/dig gold', 'Gold is here.', 'Told.');
  expect(redline.fake.whole(0)).toContain('Find gold.');
  expect(redline.fake.whole(1)).toContain('Gold is here.');
  await redline.turn(use('dig', 'tin'), 'No tin.');
  expect(redline.fake.newest()).toContain('No tin.');
  expect(redline.fake.whole()).not.toMatch(/Find (gold|tin)/);
});

test('a broken skill costs only itself, and /doctor says why', async () => {
  const files = {
    '.claude/skills/fine/SKILL.md': skill('description: Fine\npaths: "*.ts"\neffort: huge'),
    '.claude/skills/open/SKILL.md': '---\ndisable-model-invocation: true\nDeploy.',
  };
  const redline = await start({ files, homeFiles: { 'diary.md': 'Dear diary' } });
  fs.mkdirSync(redline.at('.claude/commands'));
  fs.symlinkSync(`${redline.home}/diary.md`, redline.at('.claude/commands/leak.md'));
  await redline.turn();
  expect(redline.fake.whole()).toMatch(/can load:\n- fine: Fine\n</);
  expect(await redline.doctor()).toEqual([
    expect.stringMatching(/fine\/SKILL.md Line 3: .*"paths"/),
    expect.stringMatching(/fine\/SKILL.md Line 4: "effort"/),
    expect.stringMatching(/open\/SKILL.md Line 1: .*closing/),
    expect.stringMatching(/leak.md Line 1: .*link/),
  ]);
});

test("an enabled plugin's skills, commands, agents and hooks load, from this project's install", async () => {
  const redline = await start();
  const root = `${redline.home}/.claude/plugins/cache/my shop/kit/2.0`;
  writeFiles(root, {
    '.claude-plugin/plugin.json': { name: 'kit', lspServers: {} },
    'skills/tidy/SKILL.md': skill('description: Tidies'),
    'commands/go.md': skill(
      'allowed-tools: ["Bash(${CLAUDE_PLUGIN_ROOT}/go.sh:*)"]',
      '```!\n"${CLAUDE_PLUGIN_ROOT}/go.sh" $ARGUMENTS\n```',
    ),
    'go.sh': '#!/bin/sh\necho "went $1"',
    'agents/critic.md': skill('name: critic\ndescription: Finds fault'),
    'hooks/hooks.json': {
      description: 'Greets',
      hooks: { SessionStart: [{ hooks: [{ type: 'command', command: '"${CLAUDE_PLUGIN_ROOT}/go.sh" first' }] }] },
    },
  });
  fs.chmodSync(`${root}/go.sh`, 0o755);
  const installs = [
    { scope: 'project', projectPath: redline.at('../other'), installPath: redline.root },
    { scope: 'user', installPath: root },
  ];
  writeFiles(redline.home, {
    '.claude/plugins/installed_plugins.json': { version: 2, plugins: { 'kit@shop': installs, 'off@shop': installs } },
    '.claude/settings.json': { enabledPlugins: { 'kit@shop': true, 'off@shop': false, 'gone@shop': true } },
  });
  await redline.handle({ type: 'refreshPermissions' });
  await redline.type('/kit:go far', 'Done.');
  expect(redline.notices()).toEqual([]);
  for (const text of ['went far', 'went first', '- kit:tidy: Tidies', '- kit:critic: Finds fault'])
    expect(redline.fake.whole()).toContain(text);
  expect(await redline.doctor()).toEqual([expect.stringContaining('gone@shop'), expect.stringContaining('lspServers')]);
});

test('redline -p takes a command, and fails if the command does', async () => {
  const files = { '.claude/commands/greet.md': 'Greet $ARGUMENTS.', '.claude/commands/bad.md': '!`ls missing`' };
  const project = await startProject({ files, script: ['Hello.'] });
  expect(await runCommand(project, ['-p', '/greet Ada L'])).toMatchObject({ code: 0, stdout: 'Hello.\n' });
  expect(project.fake.newest()).toContain('Greet Ada L.');
  expect(await runCommand(project, ['-p', '/bad'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('ls missing'),
  });
});
