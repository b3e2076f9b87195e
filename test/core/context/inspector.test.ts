import { expect, onTestFinished, test, vi } from 'vitest';
import { call, think } from '../../fake/server';
import { startAgent } from '../../support/agent';
import { extraTool } from '../../support/extra-tool';

const files = { 'CLAUDE.md': 'Be brief.', '.claude/rules/text.md': '---\npaths: "*.txt"\n---\nWrap.', 'a.txt': 'a\n' };
const inLayer = ({ items }, layer) => items.filter((item) => item.layer === layer);

test('the items are the request, word for word, and their tokens add up to what was reported', async () => {
  const { conversation, fake, turn, status, at } = await startAgent({ files });
  conversation.toolbox.add([extraTool('Extra', 'More.')]);
  await turn([think('Look.'), call('Read', { file_path: 'a.txt' }), call('ToolSearch', { query: 'extra' })]);
  const { inspection, texts } = await conversation.inspect();
  const textsIn = (...layers) => layers.flatMap((layer) => inLayer(inspection, layer)).map(({ id }) => texts.get(id));
  const { system, tools, messages } = JSON.parse(fake.requests.at(-1).sent);

  expect(textsIn(1)).toEqual([system[0].text]);
  expect(textsIn(3).slice(0, -1)).toEqual(tools.map((tool) => JSON.stringify(tool)));
  const sentTexts = messages.flatMap(({ content }) => content).flatMap((block) => block.text ?? []);
  expect([...textsIn(2, 4), textsIn(3).at(-1), 'Go.'].sort()).toEqual(sentTexts.sort());
  expect(inLayer(inspection, 2)).toMatchObject([
    { label: 'CLAUDE.md', file: at('CLAUDE.md'), why: 'For this project' },
    { label: '.claude/rules/text.md', why: expect.stringContaining('match *.txt, such as a.txt') },
  ]);
  expect(
    inLayer(inspection, 5)
      .map(({ why }) => why)
      .join(),
  ).toBe('Your message,Thinking,Call,Call,Result,Result,Reply');
  expect(inspection.items.reduce((sum, item) => sum + item.tokens, 0)).toBe(status().contextTokens);
  expect(JSON.stringify(inspection)).not.toContain('Be brief.');
});

test('before the first message it shows what would go, and starts nothing', async () => {
  const { conversation, agent, fake, turn } = await startAgent({ files });
  const { inspection } = await conversation.inspect();
  expect(inLayer(inspection, 2).map(({ label }) => label)).toEqual(['CLAUDE.md']);
  expect([inspection.cache, inspection.turns, await agent.library.list()]).toEqual([undefined, [], []]);
  await turn();
  expect(fake.newest()).toMatch(/Be brief[^]*Top folders/);
});

test('each miss has its cause, and the turns add up to the total', async () => {
  const { conversation, fake, turn, handle, idle, status } = await startAgent({ files });
  await turn([think('Look.'), call('Read', { file_path: 'a.txt' })]);
  await turn();
  await handle({ type: 'setModel', model: 'claude-sonnet-5-6' });
  await turn();
  await handle({ type: 'setModel', model: 'claude-sonnet-5-6', effort: 'high' });
  fake.forgetCache();
  await turn();
  await turn({ status: 400, message: 'Invalid `signature` in `thinking` block: bound to a different conversation' });
  fake.forgetCache();
  await turn();
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 61 * 60_000, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  fake.forgetCache();
  await turn();
  fake.script('A summary.');
  await handle({ type: 'compact' });
  await idle();
  await turn();

  const { inspection } = await conversation.inspect();
  expect(inspection.turns.map(({ misses }) => misses.join())).toEqual([
    'it was the first request',
    '',
    'the model changed',
    'the effort changed',
    'the history was repaired',
    'the service had not kept it',
    'the cache had expired',
    'the conversation was compacted',
  ]);
  expect(inspection.turns[0].requests).toBe(2);
  expect(inspection.turns[1].readTokens / inspection.turns[1].promptTokens).toBeGreaterThan(0.9);
  expect(inspection.turns.reduce((sum, each) => sum + each.costUsd, 0)).toBeCloseTo(status().costUsd, 10);
  expect(inLayer(inspection, 5).map(({ label }) => label)).toEqual(['Summary', 'Go.', 'Done.']);
});
