import path from 'node:path';
import { expect, test } from 'vitest';
import { loadAgents } from '../../../src/context/agents/agents';
import { textOf } from '../../fake/server';
import { read, write } from '../../support/tools';
import { delegate, startTeam } from './support';

const agent = (name, fields = '', body = 'You review.') =>
  `---\nname: ${name}\ndescription: For ${name}\n${fields}---\n${body}\n`;

test('a file sets the prompt, tools, model, effort and step limit, however it was saved', async () => {
  const text = agent(
    'critic',
    'tools: Read, Grep, Bash(git diff *)\ndisallowedTools: [Grep]\nmodel: sonnet\neffort: low\nmaxTurns: 2\n',
  )
    .replace('For critic', 'Use when: code changed. user: "check"')
    .replaceAll('\n', '\r\n');
  const task = delegate('x', { subagent_type: 'critic' });
  const team = await startTeam(
    { main: [task], x: [read('a'), read('b'), read('c')] },
    { files: { '.claude/agents/deep/any.md': Buffer.from(`\ufeff${text}`, 'utf16le') } },
  );
  await team.go();
  expect(team.heardBy('main')).toContain('- critic: Use when: code changed. user: "check"');
  const requests = team.requestsOf('x');
  expect(requests).toHaveLength(2);
  expect(requests[0]).toMatchObject({ model: 'claude-sonnet-5-6', output_config: { effort: 'low' } });
  expect(textOf(requests[0].system)).toMatch(/^You review\.\n\n/);
  expect(requests[0].tools.map(({ name }) => name)).toEqual(['Read', 'Bash', 'ToolSearch']);
  expect(team.result(task)).toContain('limit of 2 steps');
});

test('an agent cannot loosen the mode, and /doctor names what is broken or ignored', async () => {
  const team = await startTeam(
    { main: [delegate('x', { subagent_type: 'bold' })], x: [write('new.js', '')] },
    {
      files: {
        '.claude/agents/bold.md': agent('bold', 'permissionMode: bypassPermissions\nmemory:\n  user\n'),
        '.claude/agents/broken.md': 'Only prose.',
      },
    },
  );
  await team.go();
  expect([team.exists('new.js'), team.changes().length]).toEqual([false, 1]);
  const rows = (await team.conversation.makeReport('doctor')).filter(({ title }) => title.includes('agents/'));
  expect(rows.map(({ title, detail, action }) => `${path.basename(title)}:${action.command.line} ${detail}`)).toEqual([
    expect.stringMatching(/^bold.md:5 Line 5: "memory" is ignored/),
    expect.stringMatching(/^bold.md:4 Line 4: "permissionMode" is ignored/),
    expect.stringMatching(/^broken.md:1 Line 1: This agent is not loaded. It needs a name/),
  ]);
});

test("the project's beats the user's, a plugin's gets its prefix, and Restricted Mode loads none of the project's", async () => {
  const {
    agent: host,
    home,
    at,
  } = await startTeam(
    {},
    {
      files: { '.claude/agents/a.md': agent('same', '', 'project'), '.claude/agents/b.md': agent('local') },
      homeFiles: { '.claude/agents/a.md': agent('same', '', 'user'), 'plugin/a.md': agent('same', '', 'plugin') },
    },
  );
  const load = async (trusted) => {
    const { agents } = await loadAgents({
      paths: host.paths,
      claudeHome: path.join(home, '.claude'),
      managedFolder: at('../managed'),
      trusted: () => trusted,
      extraRoots: async () => [{ path: path.join(home, 'plugin'), prefix: 'kit' }],
    });
    return agents.filter(({ file }) => file).map(({ name, prompt }) => `${name}=${prompt}`);
  };
  expect(await load(true)).toEqual(['kit:same=plugin', 'local=You review.', 'same=project']);
  expect(await load(false)).toEqual(['kit:same=plugin', 'same=user']);
});
