import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { atMost, timeLimit } from '../../src/workspace/waiting';
import { eventually } from '../support/agent';

test('a time limit runs out although garbage is collected meanwhile', async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  const limit = timeLimit(500, new AbortController().signal);
  await setImmediate();
  collectGarbage();
  await eventually(() => expect(limit.reason?.name).toBe('TimeoutError'));
});

test('a wait ends with its event, its time or a stop', async () => {
  const never = new Promise(() => {});
  await expect(atMost(600_000, Promise.resolve())).resolves.toBeUndefined();
  await expect(atMost(1, never)).resolves.toBeUndefined();
  const stop = new AbortController();
  const waiting = atMost(600_000, never, stop.signal);
  stop.abort(new Error('Stopped.'));
  await expect(waiting).rejects.toThrow('Stopped.');
});
