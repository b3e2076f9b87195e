// The other tests lean on the fake's strictness, so each of its rules is shown to bite.
import Anthropic from '@anthropic-ai/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { FAKE_KEY, say, startFake, think } from '../fake/server';

const user = (content) => ({ role: 'user', content });
const assistant = (content) => ({ role: 'assistant', content });
const use = { type: 'tool_use', id: 'a', name: 'T', input: {} };
const result = { type: 'tool_result', tool_use_id: 'a', content: 'ok' };
const tool = { name: 'T', input_schema: { type: 'object' } };
const marked = (ttl?) => ({ ...say('x'), cache_control: { type: 'ephemeral', ttl } });

async function connect(script, apiKey = FAKE_KEY) {
  const fake = await startFake(script);
  onTestFinished(() => fake.close());
  const client = new Anthropic({ apiKey, baseURL: fake.url, maxRetries: 0 });
  return (body) =>
    client.messages
      .stream({ model: 'claude-opus-5-6', max_tokens: 2000, messages: [user('hi')], ...body })
      .finalMessage();
}

test.each([
  ['a sampling parameter', { temperature: 1 }, /temperature/],
  ['an unknown nested field', { messages: [user([{ ...say('x'), extra: 1 }])] }, /extra/],
  ['an unknown model', { model: 'claude-3' }, /model/],
  ['too many output tokens', { max_tokens: 200_000 }, /max_tokens/],
  ['a thinking budget on a current model', { thinking: { type: 'enabled', budget_tokens: 1024 } }, /thinking/],
  ['effort on a model without it', { model: 'claude-haiku-4-5', output_config: { effort: 'low' } }, /effort/],
  ['a forced tool', { tools: [tool], tool_choice: { type: 'any' } }, /tool_choice/],
  ['a prefill', { messages: [user('hi'), assistant('So')] }, /prefill/],
  ['blank text', { messages: [user(' ')] }, /whitespace/],
  ['an empty message', { messages: [user([])] }, /non-empty/],
  ['half a surrogate pair', { messages: [user('\ud83d')] }, /surrogate/],
  ['a call with no result', { messages: [user('hi'), assistant([use]), user('so?')] }, /tool_result/],
  ['a result with no call', { messages: [user([result])] }, /tool_result/],
  ['text before a result', { messages: [user('hi'), assistant([use]), user([say('x'), result])] }, /first/],
  ['two tools of one name', { tools: [tool, tool] }, /unique/],
  ['a union at the top of a schema', { tools: [{ ...tool, input_schema: { type: 'object', anyOf: [] } }] }, /anyOf/],
  ['five breakpoints', { messages: [user(Array(5).fill(marked()))] }, /maximum of 4/],
  ['an hour after five minutes', { messages: [user([marked('5m'), marked('1h')])] }, /1h/],
])('rejects %s', async (_, body, message) => {
  await expect((await connect(['Hello']))(body)).rejects.toThrow(message);
});

test('rejects a wrong key', async () => {
  await expect((await connect(['Hello'], 'wrong'))({})).rejects.toMatchObject({ status: 401 });
});

test('thinking replays only after the prefix that it was made for', async () => {
  const ask = await connect([[think('Hm.'), say('Hello')], 'Again']);
  const { content } = await ask({ system: 'One' });
  const messages = [user('hi'), assistant([content[0], say('Hello')]), user('more')];
  await expect(ask({ system: 'Two', messages })).rejects.toThrow(/bound to a different conversation/);
  await expect(ask({ system: 'One', messages, tools: [tool] })).rejects.toThrow(/bound to a different conversation/);
  expect((await ask({ system: 'One', messages })).content[0].text).toBe('Again');
});
