import { describe, expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually, startAgent, startProject } from '../support/agent';
import { runCommand } from '../support/command';

const settings = { permissions: { allow: ['Bash'] } };

async function whileACommandRuns() {
  const waits = call('Bash', { command: 'until [ -e go ]; do sleep 0.01; done' });
  const redline = await startAgent({ settings, script: [waits], fakeOptions: { otherwise: 'Done.' } });
  redline.send();
  await eventually(() => expect(redline.items('tool')[0].state).toBe('running'));
  const queue = (text, untilEnd) => redline.conversation.send({ text, attachments: [], chips: [] }, untilEnd);
  const spoken = () =>
    redline.items().flatMap((item) => (item.kind === 'user' || item.kind === 'reply' ? item.text : []));
  return { ...redline, queue, spoken, finish: () => (redline.write('go', ''), redline.idle()) };
}

describe('the queue', () => {
  test("a message can wait for the turn's end, be moved there, or be dropped", async () => {
    const { queue, status, handle, finish, spoken } = await whileACommandRuns();
    for (const [text, untilEnd] of [['Last', true], ['Moved'], ['Dropped'], ['Now']]) queue(text, untilEnd);
    const idOf = (text) => status().queue.find((queued) => queued.text === text).id;
    await handle({ type: 'requeue', id: idOf('Moved'), untilEnd: true });
    await handle({ type: 'dropQueued', id: idOf('Dropped') });
    await finish();
    expect(spoken()).toEqual(['Go.', 'Now', 'Done.', 'Last', 'Done.', 'Moved', 'Done.']);
  });

  test('after Stop, what is queued goes next', async () => {
    const { queue, handle, idle, spoken } = await whileACommandRuns();
    queue('Instead', true);
    await handle({ type: 'stop' }).then(idle);
    expect(spoken()).toEqual(['Go.', 'Instead', 'Done.']);
  });

  test('a reload keeps it, offers Continue, and does not run the command again', async () => {
    const { queue, conversation, open, fake } = await whileACommandRuns();
    queue('Kept');
    await conversation.close();
    const reopened = await open(conversation.id);
    expect(reopened.status()).toMatchObject({ unfinished: true, working: false, queue: [{ text: 'Kept' }] });
    await reopened.handle({ type: 'continue' }).then(reopened.idle);
    expect(fake.newest()).toMatch(/Kept$/);
    expect(reopened.items('tool')).toHaveLength(1);
  });
});

describe('the guard', () => {
  test('an agent that goes round in a circle is warned, and then stopped', async () => {
    let count = 0;
    const { send, idle, fake, notices } = await startAgent({
      fakeOptions: { otherwise: () => call('Glob', { pattern: `${count++ % 2}` }) },
    });
    send();
    await idle();
    expect(fake.requests).toHaveLength(6);
    expect(fake.newest(4)).toContain('You are repeating');
    expect(notices()).toEqual([expect.stringContaining('keeps repeating')]);
  });

  test('the same call with a changing result is no circle', async () => {
    const { turn, notices } = await startAgent({ settings });
    await turn(...Array.from({ length: 7 }, () => call('Bash', { command: 'echo x >> count; wc -l < count' })));
    expect(notices()).toEqual([]);
  });

  test('after three fixes with the same failure, Plan and Rewind are offered', async () => {
    const failing = () => call('Bash', { command: 'echo "failed after $RANDOM ms"; exit 1' });
    const fix = (content) => [call('Write', { file_path: 'a.txt', content }), failing()];
    const { turn, items } = await startAgent({ settings, mode: 'acceptEdits' });
    await turn(failing(), fix('one'), fix('two'));
    expect(items('notice')).toEqual([]);
    await turn(failing(), fix('three'), fix('four'), fix('five'));
    expect(items('notice')).toMatchObject([{ offers: ['plan', 'rewind'] }]);
  });
});

test('the spending cap pauses the turn, and Continue goes on', async () => {
  const { turn, handle, idle, notices, status, fake } = await startAgent({
    host: { tuning: () => ({ spendingCapUsd: 0.005 }) },
  });
  await turn(call('Glob', { pattern: '1' }), call('Glob', { pattern: '2' }));
  expect([fake.requests.length, status().unfinished]).toEqual([1, true]);
  await handle({ type: 'continue' }).then(idle);
  expect([fake.requests.length, status().unfinished]).toEqual([3, false]);
  expect(notices()).toEqual([expect.stringContaining('spending cap')]);
});

test('the cache lives an hour for a person, and five minutes headless unless asked', async () => {
  const { fake, turn } = await startAgent();
  await turn();
  const project = await startProject({ script: ['1', '2'] });
  await runCommand(project, ['-p', 'x']);
  await runCommand(project, ['-p', 'x'], { env: { ENABLE_PROMPT_CACHING_1H: '1' } });
  expect([...fake.requests, ...project.fake.requests].map(({ body }) => body.cache_control.ttl)).toEqual([
    '1h',
    undefined,
    '1h',
  ]);
});
