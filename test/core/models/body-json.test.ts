import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonOf } from '../../../src/agent/model/body-json';
import { call } from '../../fake/server';
import { startAgent } from '../../support/agent';

test('a request holds its messages as they are now, however the history grew, was cut or was repaired', async () => {
  let count = 0;
  const message = (index) => ({ role: index % 2 ? 'assistant' : 'user', content: `é"\n😀 ${count++}` });
  const changes = {
    grow: (messages, by) => [
      ...messages,
      ...Array.from({ length: by }, (_, index) => message(messages.length + index)),
    ],
    rewind: (messages, to) => messages.slice(0, to),
    compact: (messages, from) => messages.slice(from * 2),
    repair: (messages, at) => messages.map((each, index) => (index === at ? message(index) : each)),
    addToNewest(messages) {
      if (messages.at(-1)?.role === 'user') messages.at(-1).content += ' and more';
      return messages;
    },
  };
  const step = fc.tuple(
    fc.constantFrom('grow', ...Object.keys(changes)),
    fc.oneof(fc.nat(140), fc.constantFrom(63, 64, 65)),
  );
  const property = fc.property(fc.array(step, { maxLength: 20, size: 'max' }), async (steps) => {
    let messages = [];
    for (const [name, number] of steps) {
      messages = changes[name](messages, number);
      // A rewind rebuilds the history, so the message that is newest again is another object.
      if (name === 'rewind') messages = messages.map((each, index) => (index === number - 1 ? { ...each } : each));
      const request = { model: 'any', stream: true, messages };
      expect(await new Response(jsonOf(request)).text()).toBe(JSON.stringify(request));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a history of several blocks reaches the server whole', async () => {
  const names = Array.from({ length: 70 }, (_, index) => `${index}.txt`);
  const reads = names.map((file_path) => call('Read', { file_path }));
  const files = Object.fromEntries(names.map((name) => [name, `in ${name}\n`]));
  const { send, idle, fake } = await startAgent({ files, script: [...reads, 'Done.'] });
  await send('Read them.');
  await idle();
  expect(fake.requests).toHaveLength(71);
  for (const [index, read] of reads.entries()) expect(fake.resultOf(read).text).toContain(`in ${names[index]}`);
});
