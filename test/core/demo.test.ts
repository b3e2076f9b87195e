import { expect, test } from 'vitest';
import { demoOptions } from '../demo/demo';
import { startAgent } from '../support/agent';

async function startDemoAgent() {
  const { files, fakeOptions } = demoOptions();
  const redline = await startAgent({ files, fakeOptions });
  /** Sends a message, does `act`, and returns the turn's last words. */
  async function round(act = async () => {}) {
    redline.send('anything');
    await act();
    await redline.idle();
    return redline.items('reply').at(-1).text;
  }
  return { ...redline, files, round };
}

test('the demo proposes three hunks in two files, passes its tests, and can go round again', async () => {
  const { round, prompt, answer, changes, decide, read, files } = await startDemoAgent();
  const allow = async () => {
    await prompt();
    expect(changes().map(({ label, hunks }) => [label, hunks.length])).toEqual([
      ['src/cart.js', 2],
      ['src/money.js', 1],
    ]);
    await answer('allow');
  };
  expect(await round(allow)).toContain('All three tests pass');
  expect(await round()).toContain('go round again');
  await decide('accept');
  expect(read('src/cart.js')).toBe(files['src/cart.js']);
  expect(await round(allow)).toContain('All three tests pass');
});

test('the demo answers a rejection, a partial acceptance and a denial truthfully', async () => {
  const { round, prompt, answer, decide } = await startDemoAgent();
  expect(await round(() => prompt().then(() => decide('reject')))).toContain('left out what you rejected');
  const keepOneFile = async () => {
    await prompt();
    await decide('reject', 'src/money.js');
    await expect.poll(async () => (await prompt()).afterRefusal).toBe(true);
    await answer('allow');
  };
  expect(await round(keepOneFile)).toContain('Some tests still fail');
  expect(await round(() => answer('deny'))).toContain('didn’t run the tests');
  expect(await round(() => answer('allow'))).toContain('All three tests pass');
});
