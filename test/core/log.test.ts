import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applySplice, spliceBetween } from '../../src/store/splice';
import { call, think } from '../fake/server';
import { eventually, startAgent } from '../support/agent';

async function savedConversation() {
  const redline = await startAgent({ files: { 'a.txt': 'a' }, fakeOptions: { otherwise: 'Done.' } });
  await redline.turn([think('Hm.'), call('Read', { file_path: 'a.txt' }), call('Glob', { pattern: '*' })]);
  await redline.conversation.close();
  const { id } = redline.conversation;
  return { ...redline, id, file: path.join(redline.home, '.redline/conversations', `${id}.jsonl`) };
}

test('the log is private, holds no key, and is listed under its first words', async () => {
  const { file, agent, id, env } = await savedConversation();
  expect([file, path.dirname(file)].map((made) => fs.statSync(made).mode & 0o777)).toEqual([0o600, 0o700]);
  expect(fs.readFileSync(file, 'utf8')).not.toContain(env.ANTHROPIC_API_KEY);
  expect(await agent.library.list()).toMatchObject([{ id, title: 'Go.' }]);
});

test('a conversation that lay untouched for years is kept, and goes on', async () => {
  const { file, id, open, fake } = await savedConversation();
  fs.utimesSync(file, new Date(2001, 0), new Date(2001, 0));
  const other = await open();
  await other.turn();
  expect((await other.agent.library.list()).at(-1).id).toBe(id);
  await (await open(id)).turn();
  expect(fake.requests.at(-1).body.messages).toHaveLength(5);
});

test('a conversation with no message leaves nothing, yet keeps its choices for the first one', async () => {
  const { handle, agent, turn, conversation, open } = await startAgent();
  await handle({ type: 'setMode', mode: 'acceptEdits' });
  expect(await agent.library.list()).toEqual([]);
  await turn();
  await conversation.close();
  expect((await open(conversation.id)).status().mode).toBe('acceptEdits');
});

test('a log cut at any line, or inside one, opens and goes on', async () => {
  const { file, id, open } = await savedConversation();
  const whole = fs.readFileSync(file, 'utf8');
  const cuts = [...whole.matchAll(/\n/g)].flatMap(({ index }) => [index - 5, index, index + 1]);
  for (const cut of cuts) {
    fs.writeFileSync(file, whole.slice(0, cut));
    const first = await open(id);
    first.send('After the crash');
    await first.idle();
    await first.conversation.close();
    const second = await open(id);
    expect(
      second
        .items()
        .filter((item) => item.kind !== 'notice')
        .slice(-2),
    ).toMatchObject([{ text: 'After the crash' }, { text: 'Done.' }]);
    await second.conversation.close();
  }
});

test('a damaged line is reported, the rest is shown, and the file stays', async () => {
  const { file, id, open } = await savedConversation();
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/^.*"type":"result".*$/m, '\0garbage'));
  const reopened = await open(id);
  expect(reopened.notices()).toEqual([expect.stringContaining(file)]);
  expect(reopened.items().map((item) => item.text)).toEqual(expect.arrayContaining(['Go.', 'Done.']));
  expect(fs.readFileSync(file, 'utf8')).toContain('garbage');
});

test('a log from a newer version is refused and left alone', async () => {
  const { file, id, open } = await savedConversation();
  const newer = fs.readFileSync(file, 'utf8').replace('"version":1', '"version":99');
  fs.writeFileSync(file, newer);
  await expect(open(id)).rejects.toThrow(/newer Redline/);
  expect(fs.readFileSync(file, 'utf8')).toBe(newer);
});

test('a second window reads only, until it takes over', async () => {
  const first = await startAgent();
  await first.turn(call('Write', { file_path: 'a.txt', content: 'a' }));
  const second = await first.open(first.conversation.id);
  expect(second.status().readOnly).toBe(true);
  expect(() => second.send()).toThrow(/another window/);
  await second.decide('accept');
  expect(first.exists('a.txt')).toBe(false);

  await second.handle({ type: 'takeOver' });
  expect(() => first.send()).toThrow(/another window/);
  await second.decide('accept');
  expect(first.exists('a.txt')).toBe(true);

  await second.conversation.close();
  await eventually(() => expect(first.status().readOnly).toBe(false));
  expect(first.changes()).toEqual([]);
});

test('an id cannot lead out of the store', async () => {
  await expect((await startAgent()).open('../../x')).rejects.toThrow(/not a conversation id/);
});

test('a splice survives JSON and rebuilds the text', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '😀', '😁') });
  await fc.assert(
    fc.property(
      text,
      text,
      (from, to) => applySplice(from, JSON.parse(JSON.stringify(spliceBetween(from, to)))) === to,
    ),
    { seed: 1, numRuns: 500 },
  );
});

test('what is logged while a log loads stays on its branch', async () => {
  const { id, agent } = await savedConversation();
  const log = agent.store.log(id);
  await log.load();
  log.takeOver();
  for (let n = 0; n < 20_000; n++) log.append({ type: 'note', text: `${n}` });
  let [loaded, added] = [undefined, 0];
  const loading = log.load().then((result) => (loaded = result));
  // The first lands as the file is read, and later ones in the pauses of parsing it.
  for (; added < 3 && !loaded; await setTimeout(5)) log.append({ type: 'note', text: `Meanwhile ${added++}` });
  await loading;
  log.append({ type: 'note', text: 'After' });
  const { entries } = await log.load();
  log.close();
  expect(entries.filter(({ text }) => /^(Meanwhile|After)/.test(text))).toHaveLength(added + 1);
});
