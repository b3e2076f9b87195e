import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { PanelController } from '../../../src/hosts/panel/controller';
import { OpenConversations } from '../../../src/hosts/panel/conversations';
import { eventually, startAgent } from '../../support/agent';
import { startTerminal } from '../../support/terminal';

const usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, costUsd: 0 };
const asked = (text) => ({ type: 'user', message: { text, attachments: [], chips: [] } });
const turn = (n) => [
  asked(`Question ${n}.`),
  { type: 'note', text: 'x'.repeat(3000) },
  { type: 'assistant', stepId: `s${n}`, content: [{ type: 'text', text: `Answer ${n}.` }], model: 'any', usage },
];

async function withLongLog() {
  const redline = await startAgent({ script: ['Hello.'] });
  const log = redline.agent.store.log('long');
  await log.createWith(redline.root, 'Long', Array.from({ length: 400 }, (_, n) => turn(n)).flat());
  return { ...redline, log };
}

async function listen({ agent }) {
  const conversations = new OpenConversations(agent);
  onTestFinished(() => conversations.closeAll());
  const events = [];
  const post = (batch) => events.push(...batch);
  const controller = new PanelController({
    agent,
    conversations,
    remembered: {},
    remember() {},
    hostHandlers: {},
    post,
  });
  await controller.receive({ type: 'ready' });
  const snapshots = (id) =>
    events.flatMap(({ snapshot }) => (snapshot?.status.id === id ? [snapshot.items.map(({ text }) => text)] : []));
  return { controller, events, snapshots };
}

test('the end of a long log is shown before it has loaded, and is the same end', async () => {
  const { controller, snapshots } = await listen(await withLongLog());
  await controller.receive({ type: 'openConversation', id: 'long' });
  await eventually(() => expect(snapshots('long')).toHaveLength(2));
  const [early, loaded] = snapshots('long');
  expect(early).toEqual(loaded);
  expect(early.at(-1)).toBe('Answer 399.');
});

test('what a rewind left behind is not in that end', async () => {
  const redline = await withLongLog();
  const { log } = redline;
  log.takeOver();
  log.append(asked('Another way.'), (await log.load()).entries[2].id);
  log.close();
  const { controller, snapshots } = await listen(redline);
  await controller.receive({ type: 'openConversation', id: 'long' });
  await eventually(() =>
    expect(snapshots('long')).toEqual([['Another way.'], ['Question 0.', 'Answer 0.', 'Another way.']]),
  );
});

test('when the rest cannot be loaded, the conversation from before comes back and goes on', async () => {
  const redline = await withLongLog();
  const { file } = redline.log;
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/"version":\d+/, '"version":999'));
  const { controller, events, snapshots } = await listen(redline);
  const before = controller.shownStatus.id;
  await controller.receive({ type: 'openConversation', id: 'long' });
  await controller.receive({ type: 'send', text: 'Hi' });
  await eventually(() => expect(events.some(({ item }) => item?.text === 'Hello.')).toBe(true));
  expect(snapshots('long')).toHaveLength(1);
  expect(events.findLast(({ snapshot }) => snapshot).snapshot.status.id).toBe(before);
});

test('the terminal prints its last hundred rows in order, and recalls any message', async () => {
  const terminal = await startTerminal(await withLongLog(), ['--resume', 'long']);
  await terminal.shows(/700 earlier rows left out[^]*Question 350\.[^]*Answer 399\./);
  terminal.press('-N', '20', 'Up');
  await terminal.shows(/Answer 399\.[^]*Question 380\./);
});
