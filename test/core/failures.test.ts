import { expect, test } from 'vitest';
import { call, FAKE_KEY, say } from '../fake/server';
import { eventually, startAgent } from '../support/agent';

const cutCall = (fault) => ({ content: [say('Half'), call('Write', { file_path: 'new.txt', content: 'x' })], fault });

test.each([
  ['429 with retry-after', { status: 429, headers: { 'retry-after': '0.05' } }, /rate limit/],
  ['429 without', { status: 429 }, /rate limit/],
  ['529', { status: 529 }, /overloaded/],
  ['an error after HTTP 200', cutCall('overloaded'), /overloaded/],
  ['a stream that ends early', cutCall('end'), /broke off/],
  ['a reset', cutCall('reset'), /broke off|Could not reach/],
])('%s is retried in sight, and nothing of it stays', async (_, failure, reason) => {
  const { conversation, turn, items, exists, status } = await startAgent({ mode: 'acceptEdits' });
  const reasons = [];
  conversation.subscribe(({ patch }) => patch?.retry && reasons.push(patch.retry.reason));
  await turn(failure);
  expect(reasons).toEqual([expect.stringMatching(reason)]);
  expect(items().map((item) => item.text)).toEqual(['Go.', 'Done.']);
  expect([exists('new.txt'), status().retry]).toEqual([false, null]);
});

test('an unreachable server is named, and the wait can be stopped', async () => {
  const gone = await startAgent();
  await gone.fake.close();
  gone.send();
  await eventually(() => expect(gone.status().retry.reason).toContain(`Could not reach ${gone.fake.url}`));
  await gone.handle({ type: 'stop' });
  await gone.idle();
  expect(gone.status()).toMatchObject({ retry: null, working: false, unfinished: true });
});

test.each([
  ['a spend limit', { status: 429, details: { error_code: 'enforced_spend_limit_reached' } }, /spend limit/],
  ['a wait of hours', { status: 429, headers: { 'retry-after': '7200' } }, /Try again in 120 min/],
  ['missing data retention', { status: 400, message: 'This model requires 30-day data retention' }, /claude-opus-5-5/],
  ['a complaint that quotes the key', { status: 403, message: `No: ${FAKE_KEY}` }, /No: \[key\]/],
])('%s ends the turn with its cause, and Continue sends the same message', async (_, failure, message) => {
  const { fake, turn, notices, handle, idle, items } = await startAgent();
  await turn(failure);
  expect(notices()).toEqual([expect.stringMatching(message)]);
  await handle({ type: 'continue' });
  await idle();
  expect(fake.requests[1].body).toEqual(fake.requests[0].body);
  expect(items().at(-1).text).toBe('Done.');
});

test.each([
  ['no key', { ANTHROPIC_API_KEY: '' }, /No API key is set\. Set a key\./],
  ['a wrong key', { ANTHROPIC_API_KEY: 'sk-wrong' }, /did not accept the API key/],
  ['a key with a line break', { ANTHROPIC_API_KEY: 'sk-wrong\nx-evil: 1' }, /line break/],
  ['an address that is no URL', { ANTHROPIC_BASE_URL: 'localhost:1' }, /must be a URL/],
])('%s gets a clear message, and the typed one is kept', async (_, env, message) => {
  const { send, idle, notices, conversation, open } = await startAgent({ env });
  send('My long question');
  await idle();
  expect(notices()).toEqual([expect.stringMatching(message)]);
  expect(notices()[0]).not.toContain('sk-wrong');
  await conversation.close();
  expect((await open(conversation.id)).items('user')).toMatchObject([{ text: 'My long question' }]);
});

test('with both a key and a token in the environment, exactly one is sent', async () => {
  const { fake, turn } = await startAgent({ env: { ANTHROPIC_AUTH_TOKEN: 'other-token' } });
  await turn();
  expect(JSON.stringify(fake.requests[0].headers)).not.toContain('other-token');
});
