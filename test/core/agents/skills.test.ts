import { expect, test } from 'vitest';
import { call } from '../../fake/server';
import { bash } from '../../support/tools';
import { delegate, startTeam } from './support';

const markdown = (fields, body) => `---\n${fields}\n---\n${body}\n`;

test("an agent's skills are loaded before its task, and grant nothing", async () => {
  const [reference, touch] = [call('Read', { file_path: '~/.claude/skills/style/more.md' }), bash('touch ran')];
  const team = await startTeam(
    { main: [delegate('x', { subagent_type: 'writer' })], x: [[reference, touch]] },
    {
      host: { interactive: false },
      homeFiles: {
        '.claude/agents/writer.md': markdown(
          'name: writer\ndescription: W\ntools: Read, Bash\nskills: style, mine, gone',
          '',
        ),
        '.claude/skills/style/SKILL.md': markdown('allowed-tools: Bash(touch *)', 'Write !`echo tersely`.'),
        '.claude/skills/style/more.md': 'No adverbs.',
        '.claude/skills/mine/SKILL.md': markdown('disable-model-invocation: true', 'Deploy.'),
      },
    },
  );
  await team.go();
  expect(JSON.stringify(team.requestsOf('x')[0].messages)).toContain('Write tersely.');
  expect(team.heardBy('x')).toContain('No adverbs.');
  expect(team.heardBy('x')).not.toContain('Deploy.');
  expect(team.heardBy('main')).not.toContain('Write tersely');
  expect(team.exists('ran')).toBe(false);
  expect(team.notices()).toEqual([expect.stringContaining('/mine'), expect.stringContaining('named gone')]);
});
