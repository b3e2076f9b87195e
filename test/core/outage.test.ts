import { expect, onTestFinished, test, vi } from 'vitest';
import { say } from '../fake/server';
import { startAgent } from '../support/agent';

const MINUTE = 60_000;
const clock = vi.hoisted(() => ({ waitedMs: 0 }));
// The waits between tries pass at once, and are added up.
vi.mock('node:timers/promises', async (original) => {
  const real = await original();
  const setTimeout = (ms, ...rest) => real.setTimeout(ms < 500 ? ms : ((clock.waitedMs += ms), 0), ...rest);
  return { ...real, setTimeout };
});

async function sitOut(minutes, failure) {
  clock.waitedMs = 0;
  const otherwise = () => (clock.waitedMs < minutes * MINUTE ? failure : 'Back.');
  const redline = await startAgent({ fakeOptions: { otherwise } });
  redline.send();
  await redline.idle();
  return redline;
}

test.each([
  ['names no wait', { status: 503 }],
  ['keeps naming one second', { status: 529, headers: { 'retry-after': '1' } }],
  ['keeps naming no time at all', { status: 429, headers: { 'retry-after': '0' } }],
  ['keeps naming a minute', { status: 429, headers: { 'retry-after': '60' } }],
])('retries outlast half an hour of a server that %s', async (_, failure) => {
  const { items } = await sitOut(30, failure);
  expect(items().map((item) => item.text)).toEqual(['Go.', 'Back.']);
});

test('a longer outage ends the turn with its cause, and offers Continue', async () => {
  const { notices, status } = await sitOut(60, { status: 529, message: 'Overloaded' });
  expect(Math.round(clock.waitedMs / MINUTE)).toBe(45);
  expect([notices(), status().unfinished]).toEqual([['The service is overloaded (529): Overloaded.'], true]);
});

test('a stream that goes silent is given up after two minutes, and retried', async () => {
  const { conversation, fake, send, idle, items } = await startAgent({
    script: [{ content: [say('Half')], fault: 'stall' }, 'Whole.'],
  });
  const reasons = [];
  conversation.subscribe(({ patch }) => patch?.retry && reasons.push(patch.retry.reason));
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  send();
  await vi.waitUntil(() => items('reply').length > 0, { timeout: 10_000, interval: 5 });
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(reasons).toEqual([]);
  await vi.advanceTimersByTimeAsync(MINUTE);
  await idle();
  await fake.requests[0].closed;
  expect(reasons).toEqual([expect.stringMatching(/broke off|Could not reach/)]);
  expect(items().map((item) => item.text)).toEqual(['Go.', 'Whole.']);
});
