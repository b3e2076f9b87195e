import { describe, expect, test } from 'vitest';
import { call, say, textOf, think } from '../fake/server';
import { eventually, startAgent } from '../support/agent';

const big = (name) => `${name} ${'word '.repeat(15)}\n`.repeat(500);
const files = { 'a.txt': big('a'), 'b.txt': big('b'), 'c.txt': big('c') };
const read = (name) => [think(`On to ${name}.`), call('Read', { file_path: name })];
const wantsSummary = (body) =>
  textOf(body.messages.at(-1).content).includes('replaced by your summary of it, and you will');
const at = (compactAtPercent) => ({ tuning: () => ({ compactAtPercent }) });

/** A model that follows its script, and gives `summary` whenever it is asked for one. */
function modelWith(steps, summary = 'THE SUMMARY') {
  return (body) => (wantsSummary(body) ? summary : (steps.shift() ?? 'Done.'));
}

describe('compaction', () => {
  test("twice over, it keeps the user's words, instructions and pending changes, and the log keeps the rest", async () => {
    const steps = [call('Write', { file_path: 'new.txt', content: 'staged line\n' }), 'Old reply.'];
    const { fake, send, idle, handle, items, conversation, open, changes } = await startAgent({
      files: { 'CLAUDE.md': 'Always use tabs.' },
      fakeOptions: { otherwise: modelWith(steps) },
    });
    for (const text of ["Whatever you do, don't push.", `A long paste: ${'x'.repeat(90_000)}`, 'The latest request.']) {
      send(text);
      await idle();
      if (text.length < 100) await handle({ type: 'compact', focus: 'the parser' }).then(idle);
    }
    expect(fake.newest()).toContain('dwell on: the parser');
    await conversation.close();

    const reopened = await open(conversation.id);
    reopened.send('Next.');
    await reopened.idle();
    expect(fake.requests.at(-1).body.messages).toHaveLength(1);
    for (const kept of [
      'THE SUMMARY',
      "don't push.",
      'The latest request.',
      '+staged line',
      'Always use tabs.',
      'Project folder',
    ]) {
      expect(fake.whole()).toContain(kept);
    }
    expect(fake.whole()).not.toContain('Old reply.');
    expect(fake.whole().length).toBeLessThan(50_000);
    expect(items('summary')).toMatchObject([{ text: 'THE SUMMARY' }, { text: 'THE SUMMARY' }]);
    expect(reopened.items('reply')[0].text).toBe('Old reply.');
    expect(reopened.changes()).toEqual(changes());
  });

  test('past the threshold it compacts in mid-turn, from the cache, and sends the selection again', async () => {
    const {
      fake,
      send,
      idle,
      items,
      at: path,
    } = await startAgent({
      files,
      host: at(2),
      fakeOptions: { otherwise: modelWith(['a.txt', 'b.txt', 'c.txt'].map(read)) },
    });
    send('Read all.', [{ kind: 'selection', path: path('a.txt'), startLine: 1, endLine: 1, text: 'SELECTED' }]);
    await idle();
    expect(items('summary')).toHaveLength(1);
    const index = fake.requests.findIndex(({ body }) => wantsSummary(body));
    const [before, asking] = [fake.requests[index - 1].body, fake.requests[index].body];
    expect({ ...asking, messages: asking.messages.slice(0, before.messages.length) }).toEqual(before);
    expect(fake.whole()).toMatch(/THE SUMMARY.*Read all\..*SELECTED/s);
    expect(items().at(-1).text).toBe('Done.');
  });

  test('a prompt that alone passes the threshold is not compacted again and again', async () => {
    const steps = ['1', '2', '3', '4', '5'].map((pattern) => call('Glob', { pattern }));
    const { send, idle, items } = await startAgent({ host: at(0.01), fakeOptions: { otherwise: modelWith(steps) } });
    send();
    await idle();
    expect([items('summary'), items().at(-1).text]).toEqual([[], 'Done.']);
  });

  test('"prompt is too long" is met with a summary of an excerpt that fits', async () => {
    const { fake, send, idle, items, notices } = await startAgent({
      files,
      fakeOptions: { contextTokens: 20_000, otherwise: modelWith(['a.txt', 'b.txt'].map(read)) },
    });
    send('Read both.');
    await idle();
    expect(fake.rejections.splice(0)).toEqual(Array(2).fill(expect.stringContaining('prompt is too long')));
    expect([notices(), items('summary').length, items().at(-1).text]).toEqual([[], 1, 'Done.']);
    expect(fake.whole()).toContain('Read both.');
  });

  test('a message that can never fit is named, and the next one works', async () => {
    const { fake, send, idle, items, notices } = await startAgent({
      fakeOptions: { contextTokens: 20_000, otherwise: modelWith([]) },
    });
    send(`Huge ${'x '.repeat(60_000)}`);
    await idle();
    expect(notices()).toEqual([expect.stringMatching(/even after compaction.*120,\d+ characters/)]);
    send('Never mind.');
    await idle();
    expect(items().at(-1).text).toBe('Done.');
    expect(new Set(fake.rejections.splice(0).map((why) => why.slice(0, 18)))).toEqual(new Set(['prompt is too long']));
  });

  test.each([
    ['an error', { status: 403, message: 'No' }],
    ['no text', { content: [] }],
    ['half a summary', { content: [say('Half')], stop: 'max_tokens' }],
  ])('after %s the conversation goes on whole, with no second try in that turn', async (_, failure) => {
    const { fake, send, idle, items, notices } = await startAgent({
      files,
      host: at(1),
      fakeOptions: { otherwise: modelWith(['a.txt', 'b.txt', 'c.txt'].map(read), failure) },
    });
    send();
    await idle();
    expect(notices()).toEqual([expect.stringContaining('Could not compact')]);
    expect([items('summary'), items().at(-1).text]).toEqual([[], 'Done.']);
    expect(fake.whole()).toContain('1\ta word');
  });

  test('a message sent meanwhile goes next, also when the last turn was cut short', async () => {
    const { fake, turn, handle, send, idle, items } = await startAgent({ fakeOptions: { otherwise: 'Done.' } });
    await turn({ status: 400, message: 'No.' });
    await handle({ type: 'compact' });
    send('Meanwhile.');
    await idle();
    expect(items('summary')).toHaveLength(1);
    expect(fake.newest()).toMatch(/<summary>[^]*Meanwhile\.$/);
  });

  test('it can be stopped', async () => {
    const { fake, turn, handle, idle, items, status } = await startAgent();
    await turn();
    fake.script({ content: [say('Half')], fault: 'stall' });
    await handle({ type: 'compact' });
    await eventually(() => expect([status().compacting, fake.requests.length]).toEqual([true, 2]));
    await handle({ type: 'stop' }).then(idle);
    await turn();
    expect([items('summary'), status().compacting, fake.requests.at(-1).body.messages.length]).toEqual([[], false, 3]);
  });
});

describe('repair', () => {
  const stale = {
    status: 400,
    message: 'Invalid `signature` in `thinking` block: it is bound to a different conversation',
  };
  const thoughts = ({ body }) =>
    body.messages.flatMap(({ content }) => content).flatMap((block) => block.thinking ?? []);

  test('rejected thinking is dropped for good, and later thinking is kept', async () => {
    const { fake, turn, conversation, open } = await startAgent({ files });
    await turn(read('a.txt'), stale, read('b.txt'));
    await conversation.close();
    await (await open(conversation.id)).turn();
    expect(thoughts(fake.requests.at(-1))).toEqual(['On to b.txt.']);
  });

  test('it is tried once', async () => {
    const { fake, send, idle, notices } = await startAgent({ fakeOptions: { otherwise: stale } });
    send();
    await idle();
    expect(fake.requests).toHaveLength(2);
    expect(notices().at(-1)).toContain('bound to a different conversation');
  });

  test('between Claude models everything is sent', async () => {
    const { fake, turn, handle } = await startAgent({ files });
    await turn(read('a.txt'));
    await handle({ type: 'setModel', model: 'sonnet' });
    await turn();
    expect([fake.requests.at(-1).body.model, thoughts(fake.requests.at(-1))]).toEqual([
      'claude-sonnet-5-6',
      ['On to a.txt.'],
    ]);
  });

  test('a call id that the server uses twice is made unique', async () => {
    const same = call('Glob', { pattern: '*' });
    const { turn, items } = await startAgent();
    await turn(same, same);
    expect(items('tool').map((item) => item.state)).toEqual(['done', 'done']);
  });
});
