import { expect, test } from 'vitest';
import { eventually, startProject } from '../../support/agent';
import { startCommand } from '../../support/command';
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
