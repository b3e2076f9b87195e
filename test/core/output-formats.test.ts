// What scripts rely on in `redline -p`: the JSON formats, the limits and their exit codes.
import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { startProject } from '../support/agent';
import { runCommand } from '../support/command';

async function run(flags, script = [call('Bash', { command: 'touch ran' }), 'Done.']) {
  const project = await startProject({ script });
  const { code, stdout } = await runCommand(project, ['-p', 'Go.', ...flags]);
  const lines = () => stdout.trimEnd().split('\n');
  return { ...project, code, messages: () => lines().map((line) => JSON.parse(line)) };
}

test('json is one result, which names what was denied and an id that resumes', async () => {
  const project = await run(['--output-format', 'json']);
  const permission_denials = [{ tool_name: 'Bash', tool_input: { command: 'touch ran' } }];
  expect(project.messages()).toMatchObject([{ subtype: 'success', result: 'Done.', num_turns: 2, permission_denials }]);
  project.fake.script('Again.');
  const resumed = await runCommand(project, ['-p', '--resume', project.messages()[0].session_id, 'More.']);
  expect([resumed.stdout, project.fake.whole()]).toEqual(['Again.\n', expect.stringContaining('Done.')]);
});

test('stream-json is one message a line, in order', async () => {
  const { messages, exists } = await run(['--output-format', 'stream-json', '--allowedTools', 'Bash(touch:*)']);
  expect(messages().map(({ type }) => type)).toEqual(['system', 'assistant', 'user', 'assistant', 'result']);
  expect(exists('ran')).toBe(true);
});

test.each([
  ['--max-turns', '1', 'error_max_turns'],
  ['--max-budget-usd', '0.0001', 'error_max_budget_usd'],
])('%s %s ends the run as a failure', async (flag, limit, subtype) => {
  const { code, messages, fake } = await run(['--output-format', 'json', flag, limit]);
  expect([code, fake.requests.length, messages()]).toMatchObject([1, 1, [{ subtype, is_error: true }]]);
});

test('a run that cannot start still gives a result', async () => {
  const { code, messages } = await run(['--output-format', 'json', '--resume', 'none']);
  expect([code, messages()]).toMatchObject([1, [{ is_error: true, errors: [expect.stringContaining('none')] }]]);
});

test('--append-system-prompt reaches the system prompt', async () => {
  const { fake } = await run(['--append-system-prompt', 'Answer in Welsh.'], ['Iawn.']);
  expect(JSON.stringify(fake.requests[0].body.system)).toContain('Answer in Welsh.');
});
