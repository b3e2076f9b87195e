import { expect, test } from 'vitest';
import { call, think } from '../fake/server';
import { startAgent } from '../support/agent';
import { extraTool } from '../support/extra-tool';

const search = (query, more = {}) => call('ToolSearch', { query, ...more });
const references = (...names) => names.map((tool_name) => ({ type: 'tool_reference', tool_name }));
const declared = (fake, name) => fake.requests.at(-1).body.tools.find((tool) => tool.name === name);

async function withTools(options = {}) {
  const redline = await startAgent(options);
  redline.conversation.toolbox.add([
    extraTool('mcp__zoo__feed', 'Give food to an animal.'),
    extraTool('mcp__zoo__count', 'Count each animal before you feed it.'),
    extraTool('mcp__farm__feed', 'Fill the trough.'),
  ]);
  return redline;
}

test('a tool that was not found costs its name only, and the first request is small', async () => {
  const { fake, turn } = await withTools();
  await turn();
  const request = JSON.stringify(fake.requests[0].body);
  expect(fake.newest()).toContain('mcp__farm__feed, mcp__zoo__count, mcp__zoo__feed');
  expect(request).not.toContain('trough');
  expect(Buffer.byteLength(request)).toBeLessThan(12_000);
});

test.each([
  ['select:mcp__zoo__feed, MCP__farm__feed,Nothing', {}, ['mcp__zoo__feed', 'mcp__farm__feed']],
  ['zoo feed', { max_results: 2 }, ['mcp__zoo__feed', 'mcp__zoo__count']],
  ['+farm feed', {}, ['mcp__farm__feed']],
  ['trough', {}, ['mcp__farm__feed']],
])('"%s" answers with references alone', async (query, more, names) => {
  const { fake, turn } = await withTools();
  const find = search(query, more);
  await turn([think('Which tool?'), find]);
  expect(fake.resultOf(find).content).toEqual(references(...names));
  for (const name of names) expect(declared(fake, name).defer_loading).toBe(true);
});

test('no match is said in words', async () => {
  const { fake, turn } = await withTools();
  const find = search('select:Read');
  await turn(find);
  expect(fake.resultOf(find)).toMatchObject({ isError: false, text: expect.stringContaining('No listed tool') });
});

test('a tool runs without having been found', async () => {
  const { fake, turn } = await withTools();
  const feed = call('mcp__zoo__feed', { name: 'owl' });
  await turn(feed);
  expect(fake.resultOf(feed).text).toBe('mcp__zoo__feed got {"name":"owl"}');
});

test('a found definition is resent unchanged when its tool is reworded, and when it is gone', async () => {
  const { fake, turn, conversation, open } = await withTools();
  await turn(search('trough'), [think('Found.'), search('trough')]);
  const definition = declared(fake, 'mcp__farm__feed');
  conversation.toolbox.add([extraTool('mcp__farm__feed', 'Top up the trough.')]);
  await turn(search('trough'));
  await conversation.close();

  const feed = call('mcp__farm__feed', {});
  await (await open(conversation.id)).turn(feed);
  expect(declared(fake, 'mcp__farm__feed')).toEqual(definition);
  expect(fake.resultOf(feed).text).toBe('mcp__farm__feed is no longer available.');
  expect(fake.newest(-2)).toContain('Tools that ToolSearch can load now');
  expect(fake.newest(-2)).not.toContain('mcp__farm__feed');
});

test('a tool that comes late is deferred even if it does not ask to be, and one that goes is unlisted', async () => {
  const { fake, turn, conversation } = await withTools();
  await turn([think('Start.'), search('xylophone')]);
  conversation.toolbox.add([{ ...extraTool('Late', 'Came late.'), deferred: false }]);
  conversation.toolbox.remove(['mcp__zoo__feed']);
  await turn();
  expect(fake.newest()).toContain('Late');
  expect(fake.newest()).not.toContain('mcp__zoo__feed');
  expect(fake.requests.at(-1).body.tools).toEqual(fake.requests[0].body.tools);
});

test('a schema or a name that the API would reject never reaches it', async () => {
  const { fake, turn, conversation } = await startAgent();
  const schema = { anyOf: [{ properties: { id: { type: 'number' } } }, { properties: { url: { type: 'string' } } }] };
  conversation.toolbox.add([{ ...extraTool('Either', 'Takes one.'), schema }]);
  expect(() => conversation.toolbox.add([extraTool('a b', '')])).toThrow('cannot be named "a b"');
  await turn(search('select:Either'));
  expect(Object.keys(declared(fake, 'Either').input_schema.properties)).toEqual(['id', 'url']);
});

test('a model without deferral gets found tools appended, also those found under another model', async () => {
  const { fake, turn, handle } = await withTools();
  const [before, after] = [search('trough'), search('select:mcp__zoo__count')];
  await turn(before);
  await handle({ type: 'setModel', model: 'local-model' });
  await turn(after);
  expect(fake.resultOf(before).content).toBe('Loaded: mcp__farm__feed');
  expect(fake.resultOf(after).content).toBe('Loaded: mcp__zoo__count');
  const names = fake.requests.at(-1).body.tools.map((tool) => tool.name);
  expect(names.slice(-2)).toEqual(['mcp__farm__feed', 'mcp__zoo__count']);
});

test('a narrowed toolbox declares, lists and runs its part only, and follows the whole', async () => {
  const { conversation } = await withTools();
  const { toolbox } = conversation;
  const part = toolbox.narrowed(({ name }) => name === 'Read' || name.includes('farm'), conversation.parts.journal);
  toolbox.add([extraTool('mcp__farm__milk', '')]);
  expect(part.definitions().map((tool) => tool.name)).toEqual(['Read', 'ToolSearch']);
  expect(part.contextItems()[0].text).toMatch(/mcp__farm__feed, mcp__farm__milk\n/);
  await expect(part.prepare('Bash', { command: 'true' })).rejects.toThrow('There is no tool named Bash');
});
