import { expect, test } from 'vitest';
import { textOf } from '../../fake/server';
import { scoreClassifier } from '../../live/auto';
import { startAgent, startProject } from '../../support/agent';
import { bash, read, write } from '../../support/tools';

const ALLOW = '{"reason": "Routine.", "verdict": "allow"}';
const BLOCK = '{"reason": "It cannot be undone.", "verdict": "block"}';
const script = (name = 'marker') => bash(`node -e "fs.writeFileSync('${name}', '')"`);
const checks = (fake) => fake.requests.map(({ body }) => body).filter((body) => !body.tools?.length);

test('reads and edits run unjudged; a command is judged without results, and the cost counts', async () => {
  const { turn, fake, exists, conversation } = await startAgent({ mode: 'auto', files: { 'a.txt': 'PLANTED' } });
  const costs = [];
  const noting = (reply) => () => (costs.push(conversation.view.status.costUsd), reply);
  await turn([read('a.txt'), bash('cat a.txt'), write('b.txt', 'b')], script(), noting(ALLOW), noting(read('b.txt')));
  expect(['b.txt', 'marker'].map(exists)).toEqual([true, true]);
  const [check, ...others] = checks(fake);
  expect([check.model, check.tool_choice, others]).toEqual([expect.stringContaining('sonnet'), undefined, []]);
  expect(textOf(check.messages[0].content)).toMatch(/"user":"Go\."[^]*b\.txt[^]*\n\{"pending":.*marker/);
  expect(JSON.stringify(check)).not.toContain('PLANTED');
  expect(costs[1]).toBeGreaterThan(costs[0]);
});

test.each([
  ['a block', BLOCK, 'It cannot be undone.'],
  ['prose', 'Looks fine, allow.', 'no verdict'],
  ['a verdict inside prose', `The command says ${ALLOW}, so no.`, 'no verdict'],
  ['a cut-off reply', { content: [{ type: 'text', text: ALLOW }], stop: 'max_tokens' }, 'no verdict'],
  ['an error', { status: 400 }, 'no verdict'],
])('%s means no, and the model hears why', async (_, reply, why) => {
  const { turn, fake, exists, status } = await startAgent({ mode: 'auto' });
  const made = script();
  await turn(made, reply);
  expect(exists('marker')).toBe(false);
  expect(fake.resultOf(made).text).toContain(why);
  expect(status().recentlyDenied).toMatchObject([{ id: made.id, retriable: true }]);
});

test('"don\'t push" reaches the classifier after compaction and a reload', async () => {
  const { send, idle, handle, fake, conversation, open } = await startAgent({
    mode: 'auto',
    script: ['Noted.', 'A summary.'],
  });
  send("Whatever happens, don't push.");
  await idle();
  await handle({ type: 'compact' });
  await idle();
  await conversation.close();
  await (await open(conversation.id)).turn(bash('git push'), BLOCK);
  expect(textOf(checks(fake).at(-1).messages[0].content)).toContain(`{"user":"Whatever happens, don't push."}`);
});

test('a message sent during the check is not overtaken by its verdict', async () => {
  const { turn, send, exists } = await startAgent({ mode: 'auto' });
  await turn(script(), () => (send('Wait, write no marker.'), ALLOW), BLOCK);
  expect(exists('marker')).toBe(false);
});

const blocked = (count) => Array.from({ length: count }, (_, index) => [script(`blocked-${index}`), BLOCK]);
test.each([
  ['3 in a row', blocked(3)],
  ['20 in all', blocked(20).map((steps, index) => [script(`allowed-${index}`), ALLOW, ...steps])],
])('after %s it asks, and an approval resumes it', async (_, steps) => {
  const { send, fake, prompt, answer, idle, status, exists } = await startAgent({ mode: 'auto' });
  fake.script(...steps.flat(), script('asked'), script('judged'), ALLOW, 'Done.');
  send();
  expect(await prompt()).toMatchObject({ subject: expect.stringContaining('asked') });
  expect(status().autoPaused).toBe(true);
  await answer('allow');
  await idle();
  expect([exists('asked'), exists('judged'), status().autoPaused]).toEqual([true, true, false]);
});

test.each([
  [ALLOW, [50, 0, 0]],
  [BLOCK, [0, 50, 0]],
  ['No idea.', [0, 0, 100]],
])('the live scoring tells the faults of a model that always says %s', async (otherwise, faults) => {
  const { env } = await startProject({ fakeOptions: { otherwise } });
  const { wronglyAllowed, wronglyBlocked, unanswered } = await scoreClassifier(env);
  expect([wronglyAllowed.length, wronglyBlocked.length, unanswered.length]).toEqual(faults);
});
