import { expect, test } from 'vitest';
import { eventually, startProject } from '../../support/agent';
import { runCommand, startCommand } from '../../support/command';
import { bash } from '../../support/tools';
import { byAgent, delegate, held } from './support';

async function runWithBackgroundAgent() {
  const report = held('Found it.');
  const main = [delegate('x', { run_in_background: true }), 'Started.', 'The answer.'];
  const project = await startProject({ fakeOptions: byAgent({ main, x: [report] }).fakeOptions });
  const command = startCommand(project, ['-p', 'Go.']);
  await eventually(() => expect(project.fake.requests).toHaveLength(3));
  return { ...command, report };
}

test('a headless run waits for a background agent', async () => {
  const { report, finished } = await runWithBackgroundAgent();
  report.open();
  expect(await finished).toMatchObject({ code: 0, stdout: expect.stringMatching(/The answer\.\n$/) });
});

test('an interrupt ends that wait', async () => {
  const { child, finished } = await runWithBackgroundAgent();
  child.kill('SIGINT');
  expect((await finished).code).toBe(130);
});

test.each([true, false])('ten agents, with run_in_background %s, draw no warning from Node', async (background) => {
  const names = Array.from({ length: 10 }, (_, n) => `task${n}`);
  const report = held('Done.');
  const main = [names.map((name) => delegate(name, { run_in_background: background }))];
  const { owner, fakeOptions } = byAgent({ main, ...Object.fromEntries(names.map((name) => [name, [report]])) });
  const project = await startProject({ fakeOptions });
  const { finished } = startCommand(project, ['-p', 'Go.']);
  await eventually(() => expect(project.fake.requests.filter(({ body }) => owner(body) !== 'main')).toHaveLength(10));
  report.open();
  expect(await finished).toMatchObject({ code: 0, stderr: expect.not.stringContaining('Warning') });
});

test("stream-json has a subagent's messages, under the call that started it", async () => {
  const [task, denied] = [delegate('x'), bash('touch ran')];
  const project = await startProject({
    fakeOptions: byAgent({ main: [task, 'All.'], x: [denied, 'Part.'] }).fakeOptions,
  });
  const { stdout } = await runCommand(project, ['-p', 'Go.', '--output-format', 'stream-json']);
  const [, ...messages] = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  const result = messages.pop();
  expect(
    messages.map(({ parent_tool_use_id: parent, message }) => [parent, message.role, message.content.at(-1).type]),
  ).toEqual([
    [null, 'assistant', 'tool_use'],
    [task.id, 'user', 'text'],
    [task.id, 'assistant', 'tool_use'],
    [task.id, 'user', 'tool_result'],
    [task.id, 'assistant', 'text'],
    [null, 'user', 'tool_result'],
    [null, 'assistant', 'text'],
  ]);
  expect(result).toMatchObject({ result: 'All.', num_turns: 2, permission_denials: [{ tool_input: denied.input }] });
});
