import { expect, onTestFinished, test } from 'vitest';
import { PanelController } from '../../src/hosts/panel/controller';
import { OpenConversations } from '../../src/hosts/panel/conversations';
import { Outbox } from '../../src/hosts/panel/outbox';
import { View } from '../../src/protocol/view';
import { eventually, startAgent } from '../support/agent';

/** A panel that knows only what crosses the channel as JSON. */
async function openPanel(agent, remembered = {}) {
  const conversations = new OpenConversations(agent);
  onTestFinished(() => conversations.closeAll());
  const panel = { remembered, conversations };
  const take = (event) => {
    if (event.type === 'snapshot') panel.view = new View(event.snapshot);
    else if (event.type === 'panel') panel.state = { ...panel.state, ...event.patch };
    else if (event.type === 'setDraft') panel.draft = event.text;
    else panel.view.apply(event);
  };
  panel.controller = new PanelController({
    agent,
    conversations,
    remembered,
    remember: (value) => (panel.remembered = value),
    hostHandlers: {},
    post: (events) => JSON.parse(JSON.stringify(events)).forEach(take),
  });
  await panel.controller.receive({ type: 'ready' });
  await eventually(() => expect(panel.view).toBeDefined());
  return panel;
}

const texts = (panel) => [...panel.view.items.values()].map((item) => item.text);
const selection = (path, text) => ({ kind: 'selection', path, startLine: 1, endLine: 1, text });

test('a reload brings back the conversation, the draft and the chosen model', async () => {
  const { agent } = await startAgent({ script: ['Hello.'] });
  const first = await openPanel(agent);
  await first.controller.receive({ type: 'setModel', model: 'claude-sonnet-5-6', effort: 'high' });
  await first.controller.receive({ type: 'send', text: 'Hi' });
  await first.controller.receive({ type: 'saveDraft', text: 'half a thought' });
  await eventually(() => expect(first.view.status).toMatchObject({ title: 'Hi', working: false }));
  await first.conversations.closeAll();

  const second = await openPanel(agent, first.remembered);
  expect([texts(second), second.draft]).toEqual([['Hi', 'Hello.'], 'half a thought']);
  await second.controller.receive({ type: 'newConversation' });
  await eventually(() => expect([texts(second), second.draft]).toEqual([[], '']));
  expect(second.view.status).toMatchObject({ model: 'claude-sonnet-5-6', effort: 'high' });
});

test('a conversation goes on working out of sight', async () => {
  let release;
  const { agent, fake } = await startAgent({ script: [() => new Promise((resolve) => (release = resolve))] });
  const panel = await openPanel(agent);
  const { id } = panel.view.status;
  await panel.controller.receive({ type: 'send', text: 'Slow one' });
  await panel.controller.receive({ type: 'newConversation' });
  await eventually(() => expect(fake.requests).toHaveLength(1));
  release('Finished.');
  await panel.controller.receive({ type: 'openConversation', id });
  await eventually(() => expect(texts(panel)).toEqual(['Slow one', 'Finished.']));
});

test('what the chips show is what is sent; secret and ignored files never attach on their own', async () => {
  const files = { '.gitignore': 'local.txt\n', 'local.txt': '', '.env': '', id_rsa: '', 'a.ts': '', 'b.ts': '' };
  const { agent, fake, at, commitAll } = await startAgent({ files, script: ['Ok.'] });
  commitAll();
  const panel = await openPanel(agent);
  panel.controller.pin(selection(at('a.ts'), 'pinned text'));
  await panel.controller.follow([
    selection(at('.env'), 'TOKEN=hush'),
    selection(at('local.txt'), 'hush too'),
    selection(at('b.ts'), 'removed text'),
    { kind: 'tabs', paths: ['id_rsa', 'b.ts'].map(at) },
  ]);
  await eventually(() =>
    expect(panel.state.chips.map((chip) => chip.label)).toEqual(['a.ts:1', 'b.ts:1', '1 other tab']),
  );
  await panel.controller.receive({ type: 'removeChip', id: panel.state.chips[1].id });
  await panel.controller.receive({ type: 'send', text: 'Look' });
  await eventually(() => expect(fake.newest()).toContain('pinned text'));
  expect(fake.newest()).not.toMatch(/hush|removed text|tabs:.*id_rsa/);
});

test('a selection in a secret file gets no chip but a reason, and one in an ignored file gets its chip', async () => {
  const { agent, at, commitAll } = await startAgent({
    files: { '.gitignore': 'local.txt\n', 'local.txt': '', '.env': '' },
  });
  commitAll();
  const panel = await openPanel(agent);
  for (const name of ['.env', 'local.txt', 'untitled:Untitled-1'])
    await panel.controller.pinSelection(selection(name.startsWith('untitled') ? name : at(name), 'text'));
  await eventually(() => expect(panel.state.chips.map((chip) => chip.label)).toEqual(['local.txt:1', 'Untitled-1:1']));
  expect(texts(panel)).toEqual([expect.stringContaining('.env was not attached')]);
});

test('a message that cannot be saved goes back into the box', async () => {
  const { agent } = await startAgent({ env: { REDLINE_HOME: '/dev/null/home' } });
  const panel = await openPanel(agent);
  await panel.controller.receive({ type: 'send', text: 'Precious' });
  await eventually(() =>
    expect([panel.draft, texts(panel)]).toEqual(['Precious', [expect.stringContaining('/dev/null/home')]]),
  );
});

test('a malformed command is refused, and the next one works', async () => {
  const { agent } = await startAgent();
  const panel = await openPanel(agent);
  for (const message of [null, { type: 'openLink', url: 'command:evil' }]) await panel.controller.receive(message);
  await panel.controller.receive({ type: 'setMode', mode: 'acceptEdits' });
  await eventually(() => expect(panel.view.status.mode).toBe('acceptEdits'));
  expect([...panel.view.items.values()]).toMatchObject([{ level: 'error' }, { level: 'error' }]);
});

test('a long transcript goes end first and in pieces, and what happens meanwhile is not lost', async () => {
  const row = (n, text = 'x'.repeat(2000)) => ({ kind: 'reply', id: `r${n}`, text });
  const host = new View({ status: { id: 'long' }, items: Array.from({ length: 1000 }, (_, n) => row(n)), changes: [] });
  const panel = new View({ status: {}, items: [], changes: [] });
  const posts = [];
  const outbox = new Outbox((events) => {
    posts.push(JSON.stringify(events));
    for (const event of JSON.parse(posts.at(-1))) panel.apply(event);
  });
  outbox.add({ type: 'snapshot', snapshot: host.snapshot() });
  await Promise.resolve();
  expect([panel.partial, panel.items.has('r999'), panel.items.has('r900')]).toEqual([true, true, false]);

  for (const n of [1, 500, 990]) {
    const events = [
      { type: 'item', item: row(n, 'New') },
      { type: 'append', id: `r${n + 1}`, text: ' and more' },
      { type: 'removeItem', id: `r${n + 2}` },
      { type: 'item', item: row(n + 1000) },
    ];
    for (const event of events) {
      host.apply(event);
      outbox.add(event);
    }
  }
  await eventually(() => expect(panel.partial).toBe(false));
  expect(panel.snapshot()).toEqual(host.snapshot());
  expect(Math.max(...posts.map(({ length }) => length))).toBeLessThan(500_000);
});
