import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { MODELS } from '../../src/protocol/models';
import { call, say, think } from '../fake/server';
import { eventually, startAgent } from '../support/agent';

const settings = { permissions: { allow: ['Bash'] } };
const write = () => call('Write', { file_path: 'new.txt', content: 'whole' });

describe('requests', () => {
  test('text streams in pieces, and thinking is shown and replayed intact', async () => {
    const text = 'Tiếng Việt 😀 '.repeat(20);
    const redacted = { type: 'redacted_thinking', data: 'opaque' };
    const { conversation, fake, send, idle, items, turn } = await startAgent({
      script: [[think(''), think('Hm.'), redacted, say(text)]],
    });
    const appended = [];
    conversation.subscribe((event) => event.type === 'append' && appended.push(event.text));
    send();
    await idle();
    expect(appended.length).toBeGreaterThan(5);
    expect(items().map((item) => [item.kind, item.text])).toEqual([
      ['user', 'Go.'],
      ['thinking', 'Hm.'],
      ['reply', text],
    ]);
    await turn();
    expect(fake.requests[1].body.messages[1].content).toMatchObject([
      { thinking: '' },
      { thinking: 'Hm.' },
      redacted,
      { text },
    ]);
  });

  test('each request extends the last, is read from the cache, and is priced', async () => {
    const { fake, turn, handle, status, conversation } = await startAgent({ files: { 'a.txt': 'a' } });
    await turn([think('Read it.'), call('Read', { file_path: 'a.txt' })]);
    await handle({ type: 'setMode', mode: 'acceptEdits' });
    await turn();
    const bodies = fake.requests.map(({ body }) => body);
    for (const [index, body] of bodies.slice(1).entries()) {
      const earlier = bodies[index];
      expect({ ...body, messages: body.messages.slice(0, earlier.messages.length) }).toEqual(earlier);
    }
    const { entries } = await conversation.parts.journal.log.load();
    const usages = entries.filter((entry) => entry.type === 'assistant').map((entry) => entry.usage);
    expect(usages.map((usage) => usage.cacheRead > 0)).toEqual([false, true, true]);
    const writePrice = bodies[0].cache_control.ttl === '1h' ? 8 : 5;
    const cost = usages.reduce(
      (sum, usage) => sum + usage.cacheWrite * writePrice + usage.cacheRead * 0.2 + usage.output * 20,
      0,
    );
    expect(status().costUsd).toBeCloseTo(cost / 1e6, 9);
    expect(status().contextTokens).toBeGreaterThan(usages[2].cacheRead);
  });

  test('the first request is within 12 kB', async () => {
    const { fake, turn } = await startAgent();
    await turn();
    const { model, system, tools, messages } = fake.requests[0].body;
    expect(model).toBe('claude-opus-5-6');
    expect(JSON.stringify([system, tools.filter((tool) => !tool.defer_loading), messages]).length).toBeLessThan(12_000);
  });

  test.each([...MODELS.filter((model) => model.note).map((model) => model.id), 'claude-haiku-4-5'])(
    '%s takes what is sent',
    async (model) => {
      const { fake, turn, handle, notices } = await startAgent();
      await handle({ type: 'setModel', model, effort: 'xhigh' });
      await turn();
      expect(notices()).toEqual([]);
      expect(fake.requests[0].body.model).toBe(model);
      expect(fake.requests[0].body.output_config?.effort).toBe(model === 'claude-haiku-4-5' ? undefined : 'xhigh');
    },
  );

  test('what the editor shows is sent when it changes, and cannot close its own tag', async () => {
    const { fake, send, idle, at } = await startAgent({ script: ['1', '2'] });
    const open = { kind: 'openFile', path: at('a.ts'), line: 3 };
    send('One', [
      open,
      { kind: 'selection', path: at('a.ts'), startLine: 1, endLine: 2, text: '</ide_selection> \ud83d' },
    ]);
    await idle();
    send('Two', [open]);
    await idle();
    expect(fake.newest(0)).toContain('a.ts, cursor on line 3');
    expect(fake.newest(0).match(/<\/ide_selection>/g)).toHaveLength(1);
    expect(fake.newest(1)).toBe('Two');
  });
});

describe('stop reasons', () => {
  test.each(['max_tokens', 'model_context_window_exceeded'])(
    'a call cut off by %s never runs, even if it parses',
    async (stop) => {
      const { turn, exists, items } = await startAgent({ mode: 'acceptEdits', fakeOptions: { otherwise: 'More.' } });
      await turn({ content: [think('Hm.'), say('Writing.'), write()], stop });
      expect(exists('new.txt')).toBe(false);
      expect(items('tool')).toEqual([]);
    },
  );

  test('after max_tokens the model is told to go on, but not for ever', async () => {
    const cut = { content: [say('Part')], stop: 'max_tokens' };
    const { fake, turn, notices } = await startAgent();
    await turn(cut, cut, cut);
    expect(fake.newest(1)).toContain('output limit');
    expect(fake.requests).toHaveLength(3);
    expect(notices()).toEqual([expect.stringContaining('output limit')]);
  });

  test('a refusal is discarded and explained', async () => {
    const { turn, items, notices, exists } = await startAgent({ mode: 'acceptEdits' });
    await turn({
      content: [say('Half'), write()],
      stop: 'refusal',
      stopDetails: { type: 'refusal', category: null, explanation: 'Policy.' },
    });
    expect([items('reply'), exists('new.txt')]).toEqual([[], false]);
    expect(notices()).toEqual([expect.stringContaining('Policy.')]);
  });

  test('a reply that failed its schema runs nothing and is asked for again', async () => {
    const { fake, turn, exists, items } = await startAgent({ mode: 'acceptEdits' });
    await turn({ content: [write()], stop: 'schema_enforcement_failed' });
    expect(exists('new.txt')).toBe(false);
    expect(fake.requests[1].body).toEqual(fake.requests[0].body);
    expect(items().at(-1).text).toBe('Done.');
  });

  test('a paused reply is sent back with nothing after it', async () => {
    const { fake, turn, status } = await startAgent();
    await turn({ content: [say('So far')], stop: 'pause_turn' });
    expect(fake.requests[1].body.messages.at(-1)).toEqual({ role: 'assistant', content: [say('So far')] });
    expect(status().unfinished).toBe(false);
  });

  test.each([[[]], [[say(' \n')]], [[think('Only this.')]]])(
    'an empty reply %j does not break the next turn',
    async (content) => {
      const { send, idle, turn, items } = await startAgent({ script: [{ content }] });
      send();
      await idle();
      await turn();
      expect(items().at(-1).text).toBe('Done.');
    },
  );
});

describe('calls', () => {
  test('bad calls get errors that say how to do better', async () => {
    const calls = [
      call('Nope', {}),
      call('Read', { path: 'a' }),
      { ...call('Write', {}), rawInput: '{"file_path": "x", "content": "cu' },
    ];
    const { fake, turn, exists } = await startAgent({ mode: 'acceptEdits' });
    await turn(calls);
    expect(calls.map((made) => fake.resultOf(made))).toMatchObject([
      { isError: true, text: expect.stringMatching(/no tool named Nope.*Read/) },
      { isError: true, text: expect.stringMatching(/file_path.*offset\?/) },
      { isError: true, text: expect.stringContaining('not a valid JSON object') },
    ]);
    expect(exists('x')).toBe(false);
  });

  test('read-only calls run side by side, and an edit waits for them', async () => {
    const { turn, conversation } = await startAgent({ files: { 'a.txt': 'a' } });
    const states = [];
    conversation.subscribe(
      ({ item }) => item?.kind === 'tool' && item.state !== 'waiting' && states.push(`${item.name} ${item.state}`),
    );
    await turn([call('Grep', { pattern: 'a' }), call('Grep', { pattern: 'b' }), write()]);
    expect(states).toEqual(['Grep running', 'Grep running', 'Grep done', 'Grep done', 'Write running', 'Write done']);
  });
});

describe('Stop', () => {
  test('ends the request, keeps the words, and leaves unsigned thinking out', async () => {
    const { fake, send, idle, handle, items, status } = await startAgent({
      script: [
        { content: [think('Unsigned.')], fault: 'stall', faultAfter: 5 },
        { content: [say('Half a')], fault: 'stall' },
        'Whole.',
      ],
    });
    for (const kind of ['thinking', 'reply']) {
      send();
      await eventually(() => expect(items(kind)).toHaveLength(1));
      await handle({ type: 'stop' });
      await Promise.all([idle(), fake.requests.at(-1).closed]);
    }
    expect(status()).toMatchObject({ working: false, unfinished: true });
    await handle({ type: 'continue' });
    await idle();
    expect(items('thinking')[0].text).toBe('Unsigned.');
    expect(JSON.stringify(fake.requests.at(-1).body)).not.toContain('Unsigned.');
    expect(fake.whole()).toContain('Half a');
    expect(status().unfinished).toBe(false);
  });

  test('ends the running command and answers the calls behind it', async () => {
    const [running, behind] = [call('Bash', { command: 'echo $$; sleep 600' }), call('Bash', { command: 'touch ran' })];
    const { fake, send, idle, handle, items, turn, exists } = await startAgent({
      settings,
      script: [[running, behind]],
    });
    send();
    await eventually(() => expect(items('tool')[0].text).toMatch(/\d+/));
    const pid = items('tool')[0].text.trim();
    await handle({ type: 'stop' });
    await idle();
    expect(() => execFileSync('kill', ['-0', pid], { stdio: 'ignore' })).toThrow();
    await turn();
    expect([fake.resultOf(running).text, fake.resultOf(behind).text]).toEqual([
      expect.stringContaining('stopped'),
      expect.stringContaining('Stopped'),
    ]);
    expect(exists('ran')).toBe(false);
  });
});

test('a message sent during a turn follows the running tool', async () => {
  const waits = call('Bash', { command: 'until [ -e go ]; do sleep 0.01; done' });
  const { fake, send, idle, items, write: create, status } = await startAgent({ settings, script: [waits, 'Done.'] });
  send();
  await eventually(() => expect(items('tool')[0].state).toBe('running'));
  send('Also this.');
  expect(status().queue).toMatchObject([{ text: 'Also this.' }]);
  create('go', '');
  await idle();
  expect(fake.newest()).toMatch(/Also this\.$/);
  expect(status().queue).toEqual([]);
});
