import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { startAgent, startProject } from '../support/agent';
import { runCommand } from '../support/command';

const UNPRICED = 'claude-haiku-4-5';

test.each([
  [UNPRICED, 5, [expect.stringMatching(/no price for claude-haiku-4-5.*spending cap/)]],
  [UNPRICED, 0, []],
  ['sonnet', 5, []],
])('with %s and a cap of %d, the user is told once if the cap cannot hold', async (model, spendingCapUsd, told) => {
  const { turn, notices } = await startAgent({ model, host: { tuning: () => ({ spendingCapUsd }) } });
  await turn(call('Glob', { pattern: '*' }));
  await turn();
  expect(notices()).toEqual(told);
});

test('an unattended run with a budget that cannot be kept sends nothing', async () => {
  const project = await startProject({ script: ['Priced.'] });
  const run = (model) => runCommand(project, ['-p', '--max-budget-usd', '1', '--model', model, 'Go']);
  expect(await run(UNPRICED)).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('no price') });
  expect(project.fake.requests).toEqual([]);
  expect(await run('sonnet')).toMatchObject({ code: 0, stdout: 'Priced.\n' });
});
