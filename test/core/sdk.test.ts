import { describe, expect, test } from 'vitest';
import { query } from '../../src/hosts/sdk/index';
import { call, say, think } from '../fake/server';
import { eventually, startProject } from '../support/agent';
import { isAlive, small } from './mcp/support';

async function start(options) {
  const project = await startProject(options);
  const ask = (more) => query({ prompt: 'Go.', cwd: project.root, env: project.env, ...more });
  const run = async (more?) => {
    const events = [];
    for await (const event of ask(more)) events.push(event);
    return events;
  };
  return { ...project, ask, run };
}

const create = (name) => call('Write', { file_path: name, content: 'new\n' });

test('read, edit, approve, run and resume', async () => {
  const { run, read, fake, at } = await start({
    files: { 'a.txt': 'old\n' },
    script: [
      [think('Hm.'), call('Read', { file_path: 'a.txt' })],
      call('Edit', { file_path: 'a.txt', old_string: 'old', new_string: 'new' }),
      call('Bash', { command: 'cp a.txt b.txt' }),
      [think(''), say('It is done, and this comes in several pieces.')],
      'Still here.',
    ],
  });
  const asked = [];
  const events = await run({ approve: (request) => asked.push(request) > 0 });
  expect(asked).toMatchObject([
    { kind: 'change', path: at('a.txt'), before: 'old\n', after: 'new\n' },
    { kind: 'call', tool: 'Bash', subject: 'cp a.txt b.txt' },
  ]);
  expect(read('b.txt')).toBe('new\n');
  const ofType = (type) => events.filter((event) => event.type === type);
  expect(
    ['toolStart', 'toolEnd'].map((type) =>
      ofType(type)
        .map(({ name }) => name)
        .join(),
    ),
  ).toEqual(Array(2).fill('Read,Edit,Bash'));
  const text = 'It is done, and this comes in several pieces.';
  expect(
    ofType('text')
      .map((event) => event.text)
      .join(''),
  ).toBe(text);
  expect(events.at(-1)).toMatchObject({ type: 'result', status: 'done', text });

  expect((await run({ resume: events[0].conversationId })).at(-1).text).toBe('Still here.');
  expect(fake.whole()).toContain(text);
});

describe('approval', () => {
  test('without a callback nothing is written', async () => {
    const { run, exists } = await start({
      script: [[create('a.txt'), call('Bash', { command: 'touch b.txt' })], 'No.'],
    });
    expect((await run()).filter(({ type }) => type === 'toolEnd')).toMatchObject([
      { state: 'refused' },
      { state: 'refused' },
    ]);
    expect([exists('a.txt'), exists('b.txt')]).toEqual([false, false]);
  });

  test('a refused change sends the command back with its reason, and later changes are asked about at the end', async () => {
    const { run, exists, fake } = await start({
      script: [[create('a.txt'), create('b.txt')], call('Bash', { command: 'touch ran' }), create('c.txt'), 'Done.'],
    });
    await run({ approve: ({ path }) => (path?.endsWith('b.txt') ? { refuse: 'Not b.' } : true) });
    expect(['a.txt', 'b.txt', 'ran', 'c.txt'].map(exists)).toEqual([true, false, false, true]);
    expect(fake.whole()).toContain('Not b.');
  });

  test('a callback that throws ends the query, and nothing runs', async () => {
    const { run, exists } = await start({ script: [call('Bash', { command: 'touch ran' })] });
    await expect(run({ approve: () => Promise.reject(new Error('Mine')) })).rejects.toThrow('Mine');
    expect(exists('ran')).toBe(false);
  });

  test('an interrupt does not wait for the callback', async () => {
    const stopper = new AbortController();
    const { run } = await start({ script: [call('Bash', { command: 'touch ran' })] });
    const events = await run({ signal: stopper.signal, approve: () => new Promise(() => stopper.abort()) });
    expect(events.at(-1).status).toBe('interrupted');
  });
});

test('a tool outside the subset is neither offered nor run', async () => {
  const writing = create('a.txt');
  const { run, fake, exists } = await start({ script: [writing, 'Done.'] });
  await run({ tools: ['Read'], permissionMode: 'acceptEdits' });
  expect(fake.requests[0].body.tools.map(({ name }) => name)).toEqual(['Read', 'ToolSearch']);
  expect([fake.resultOf(writing).isError, exists('a.txt')]).toEqual([true, false]);
});

test('leaving the loop ends the request', async () => {
  const { ask, fake } = await start({ script: [{ content: [say('Half')], fault: 'stall' }] });
  for await (const event of ask({})) if (event.type === 'text') break;
  await expect(fake.requests[0].closed).resolves.toBeDefined();
});

test('a failure is a result, and a wrong option is thrown', async () => {
  const { run } = await start({ script: [{ status: 403, message: 'Forbidden' }] });
  expect((await run()).at(-1)).toMatchObject({ status: 'failed', text: expect.stringContaining('Forbidden') });
  await expect(run({ disalowedTools: ['Bash'] })).rejects.toThrow(/disalowedTools/);
  await expect(run({ cwd: '/no/such/folder' })).rejects.toThrow(/not a folder/);
});

test('start comes first and once, with the id of the result and of a resumed turn', async () => {
  const { run } = await start({ script: ['One.', 'Two.'] });
  const events = await run();
  const first = { type: 'start', conversationId: events.at(-1).conversationId };
  expect([events[0], events.filter(({ type }) => type === 'start').length]).toEqual([first, 1]);
  expect((await run({ resume: first.conversationId }))[0]).toEqual(first);
});

test("a folder's allow rule waits for trust, which is then remembered", async () => {
  const touch = (name) => [call('Bash', { command: `touch ${name}` }), 'Done.'];
  const { run, exists } = await start({
    files: { '.claude/settings.json': { permissions: { allow: ['Bash(touch:*)'] } } },
    script: ['before', 'trusted', 'after'].flatMap(touch),
  });
  expect((await run())[1]).toMatchObject({ type: 'notice', text: expect.stringContaining('Bash(touch:*)') });
  await run({ trust: true });
  await run();
  expect(['before', 'trusted', 'after'].map(exists)).toEqual([false, true, true]);
});

test('a refused plan stays in plan mode with its reason, and an approved one leaves it', async () => {
  const present = (plan) => call('ExitPlanMode', { plan });
  const { run, exists, fake } = await start({
    script: [present('First'), create('early.txt'), present('Second'), create('late.txt'), 'Done.'],
  });
  const asked = [];
  const approve = (request) => (asked.push(request), request.text?.includes('First') ? { refuse: 'Too big.' } : true);
  expect((await run({ permissionMode: 'plan', approve })).at(-1).status).toBe('done');
  expect(asked.map(({ kind }) => kind)).toEqual(['plan', 'plan', 'change']);
  expect(fake.whole()).toContain('Too big.');
  expect(['early.txt', 'late.txt'].map(exists)).toEqual([false, true]);
});

test.each(['result', 'toolEnd'])('MCP servers and their children end when the loop is left at %s', async (last) => {
  const { ask } = await start({
    homeFiles: { '.claude.json': { mcpServers: { small: small() } } },
    script: [call('mcp__small__pids', {}), 'Done.'],
  });
  let pids = [];
  for await (const event of ask({ allowedTools: ['mcp__small'] })) {
    if (event.type === 'toolEnd') pids = event.output.match(/\d+,\d+,\d+/)[0].split(',');
    if (event.type === last) break;
  }
  expect(pids).toHaveLength(3);
  for (const pid of pids.slice(0, process.platform === 'linux' ? 3 : 2))
    await eventually(() => expect(isAlive(pid)).toBe(false));
});

test('a custom tool gets only input that fits its schema, and a faulty schema is refused', async () => {
  const calls = [{ number: '7' }, {}, { number: 7 }].map((input) => call('Ticket', input));
  const { run, fake } = await start({ script: [calls, 'Done.'] });
  const inputSchema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    type: 'object',
    properties: { number: { type: 'integer' } },
    required: ['number'],
  };
  const given = [];
  const tool = { name: 'Ticket', description: 'Get one.', inputSchema, run: (input) => `${given.push(input)}` };
  await run({ customTools: [tool] });
  expect(given).toEqual([{ number: 7 }]);
  expect(fake.resultOf(calls[0])).toMatchObject({
    isError: true,
    text: expect.stringContaining('number must be integer'),
  });
  const faulty = { ...tool, inputSchema: { properties: { number: { type: 'int' } } } };
  await expect(run({ customTools: [faulty] })).rejects.toThrow('The inputSchema of Ticket');
});
