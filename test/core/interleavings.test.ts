import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { call, say, think } from '../fake/server';
import { startAgent } from '../support/agent';

const read = () => call('Read', { file_path: 'a.txt' });
const write = () => call('Write', { file_path: 'b.txt', content: 'b' });
const whole = () => [think('Hm 😀'), say('Words 😀 and more words, in several pieces.'), read(), write()];

const REPLIES = {
  text: () => [think('Hm.'), say('An answer.')],
  calls: whole,
  search: () => [think(''), call('ToolSearch', { query: 'plan' })],
  emojiCut: () => call('Read', { file_path: 'emoji.txt' }),
  malformed: () => ({ ...write(), rawInput: '{"file_path": "b' }),
  empty: () => ({ content: [] }),
  onlyThinking: () => [think('Only this.')],
  cutOff: () => ({ content: whole(), stop: 'max_tokens' }),
  windowFull: () => ({ content: whole(), stop: 'model_context_window_exceeded' }),
  paused: () => ({ content: [think('Hm.'), say('So far')], stop: 'pause_turn' }),
  refused: () => ({ content: whole(), stop: 'refusal' }),
  slow: () => ({ content: whole(), delayMs: 1 }),
  reset: (at) => ({ content: whole(), fault: 'reset', faultAfter: at }),
  ended: (at) => ({ content: whole(), fault: 'end', faultAfter: at }),
  lateError: (at) => ({ content: whole(), fault: 'overloaded', faultAfter: at }),
  overloaded: () => ({ status: 529, headers: { 'retry-after-ms': '1' } }),
  forbidden: () => ({ status: 403 }),
  staleThinking: () => ({ status: 400, message: 'Invalid `signature` in `thinking` block' }),
  tooLong: () => ({ status: 400, message: 'prompt is too long: 2 tokens > 1 maximum' }),
};
const ACTS = [
  'send',
  'send',
  'queue',
  'stop',
  'continue',
  'compact',
  'model',
  'mode',
  'rewind',
  'reload',
  'crash',
  'wait',
];

const numbered = (names) => fc.tuple(fc.constantFrom(...names), fc.nat(20));
const interleaving = fc.record({
  replies: fc.array(numbered(Object.keys(REPLIES)), { minLength: 2, maxLength: 7 }),
  acts: fc.array(numbered(ACTS), { minLength: 3, maxLength: 7 }),
});

async function play({ replies, acts }) {
  const first = await startAgent({
    files: { 'a.txt': 'a', 'emoji.txt': `x${'😀'.repeat(1500)}` },
    mode: 'acceptEdits',
    host: { interactive: false },
    script: replies.map(([name, at]) => REPLIES[name](at)),
    fakeOptions: { otherwise: 'Done.' },
  });
  const { fake, open, home } = first;
  const { id } = first.conversation;
  const log = path.join(home, '.redline/conversations', `${id}.jsonl`);
  const accepted = new Set();
  let window = first;
  let sent = 0;
  const send = (untilEnd?) => {
    const text = `Message ${++sent}.`;
    window.conversation.send({ text, attachments: [], chips: [] }, untilEnd);
    accepted.add(text);
  };
  const restart = async (survivingLog?) => {
    await window.conversation.close();
    if (survivingLog) fs.writeFileSync(log, survivingLog);
    window = await open(id);
  };
  const perform = {
    send: () => send(),
    queue: () => send(true),
    stop: () => window.handle({ type: 'stop' }),
    continue: () => window.handle({ type: 'continue' }),
    compact: () => window.idle().then(() => window.handle({ type: 'compact' })),
    model: (pick) => window.handle({ type: 'setModel', model: ['sonnet', 'opus', 'claude-haiku-4-5'][pick % 3] }),
    mode: (pick) => window.handle({ type: 'setMode', mode: pick % 2 ? 'default' : 'plan' }),
    async rewind(pick) {
      await window.idle();
      const said = window.items('user');
      if (said.length === 0) return;
      await window.conversation.checkpoints.rewind(said[pick % said.length].id, 'conversation');
      for (const { text } of said.slice(pick % said.length)) accepted.delete(text);
    },
    reload: () => restart(),
    crash: () => restart(`${fs.readFileSync(log, 'utf8')}{"id":"torn","parentId":`),
    wait: () => window.idle(),
  };

  send();
  for (const [name, pick] of acts) {
    await delay(pick);
    await perform[name](pick);
  }
  await window.idle();
  // What is left of the script may still fail a turn, each step at most one.
  for (let left = replies.length + 1; left > 0; left--) {
    send();
    await window.idle();
    if (fake.requests.length > replies.length && !window.status().unfinished) break;
  }
  expect(fake.rejections).toEqual([]);
  expect(window.status()).toMatchObject({ unfinished: false, queue: [] });
  expect([...accepted].filter((text) => !fake.whole().includes(text))).toEqual([]);
  await Promise.all([window.conversation.close(), fake.close()]);
}

// In groups that run side by side, so that the waits before retries overlap.
const GROUP = 50;
test.each(Array.from({ length: 1000 / GROUP }, (_, seed) => seed))(
  `${GROUP} interleavings of faults, interrupts, rewinds, compactions and restarts get no 400 and lose no message (seed %i)`,
  { timeout: 120_000 },
  async (seed) => {
    const plays = (await fc.sample(interleaving, { seed, numRuns: GROUP, unbiased: true })).map((sample) =>
      play(sample).then(
        () => [],
        (error) => `${JSON.stringify(sample)}: ${error.message}`,
      ),
    );
    expect((await Promise.all(plays)).flat()).toEqual([]);
  },
);
