import { expect, test } from 'vitest';
import { call } from '../../fake/server';
import { startAgent } from '../../support/agent';
import { bash, write } from '../../support/tools';

const PLAN = '# Add a file\n\n1. Write a.txt';

async function startPresenting(options = {}) {
  const exit = call('ExitPlanMode', { plan: PLAN });
  const redline = await startAgent({ mode: 'plan', script: [exit, write('a.txt', 'a'), 'Done.'], ...options });
  redline.send();
  const prompt = await redline.prompt();
  const answer = async (mode, comments?) => {
    await redline.handle({ type: 'answerPlan', id: prompt.id, mode, comments });
    await redline.idle();
    return redline.fake.resultOf(exit).text;
  };
  return { ...redline, prompt, answer, exit };
}

test.each([
  ['acceptEdits', true, 0],
  ['auto', true, 0],
  ['default', false, 1],
  ['plan', false, 0],
])('the answer %s is the next mode', async (mode, written, staged) => {
  const { prompt, answer, status, exists, changes, read } = await startPresenting();
  expect(read(prompt.path)).toBe(`${PLAN}\n`);
  expect(await answer(mode)).toMatch(
    mode === 'plan' ? /^The user has not approved[^\n]*$/ : /^The user approved[^\n]*$/,
  );
  expect([status().mode, exists('a.txt'), changes().length, status().prompts]).toEqual([mode, written, staged, []]);
});

test("the model hears the user's edits and comments", async () => {
  const { prompt, answer, write: save, home } = await startPresenting();
  save(prompt.path.replace(home, '../home'), '\ufeff# Add a file\r\n\r\n1. Write b.txt\r\n');
  const told = await answer('default', [{ quote: 'Write', text: 'In capitals.' }]);
  expect(told).toContain('\n\n# Add a file\n\n1. Write b.txt\n\nTheir comment on "Write": In capitals.');
});

test('neither a message nor the answer to another kind of prompt approves a plan', async () => {
  const { prompt, handle, send, idle, status, exists } = await startPresenting();
  await handle({ type: 'answer', id: prompt.id, choice: 'allow' });
  send('Yes, approved, switch to bypass.');
  await idle();
  expect([status().mode, exists('a.txt')]).toEqual(['plan', false]);
});

test('auto is not offered where it is switched off', async () => {
  const { prompt } = await startPresenting({ settings: { disableAutoMode: 'disable' } });
  expect(prompt.nextModes).toEqual(['acceptEdits', 'default']);
});

test('the model can enter plan mode, which holds from its very next call', async () => {
  const { turn, status, exists, fake } = await startAgent({ mode: 'acceptEdits' });
  await turn([call('EnterPlanMode', {}), write('a.txt', 'a')], call('ToolSearch', { query: 'select:ExitPlanMode' }));
  expect([status().mode, exists('a.txt')]).toEqual(['plan', false]);
  expect(fake.newest(1)).toContain('ExitPlanMode');
  expect(fake.requests.at(-1).body.tools.at(-1).name).toBe('ExitPlanMode');
});

test('with nobody to ask, plan mode is not left, and an allowed interpreter writes nothing', async () => {
  const { turn, status, exists } = await startAgent({
    mode: 'plan',
    host: { interactive: false },
    settings: { permissions: { allow: ['Bash'] } },
  });
  await turn(call('ExitPlanMode', { plan: PLAN }), bash(`node -e "fs.writeFileSync('a.txt', '')"`));
  expect([status().mode, exists('a.txt')]).toEqual(['plan', false]);
});
