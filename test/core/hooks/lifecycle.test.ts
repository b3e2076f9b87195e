import { expect, test } from 'vitest';
import { call } from '../../fake/server';
import { eventually } from '../../support/agent';
import { startCommand } from '../../support/command';
import { writeFiles } from '../../support/scratch';
import { bash, write } from '../../support/tools';
import { isAlive, on, RECORD, startHooked } from './support';

const NO_SECRETS = 'if grep -q hunter2; then echo "a password" >&2; exit 2; fi; echo "ticket 7"';
const ONCE_MORE = `if grep -q '"stop_hook_active":false'; then echo "run the tests" >&2; exit 2; fi`;

function returnedBy({ conversation }) {
  const texts = [];
  conversation.subscribe((event) => event.type === 'returned' && texts.push(event.message.text));
  return texts;
}

test('a discarded message goes back to the user and never to the model, whenever it is sent', async () => {
  const redline = await startHooked({ UserPromptSubmit: on(NO_SECRETS) });
  const returned = returnedBy(redline);
  redline.send('first hunter2');
  await redline.idle();
  expect(redline.status().unfinished).toBe(false);
  redline.fake.script(() => {
    redline.send('second hunter2');
    redline.conversation.send({ text: 'third hunter2', attachments: [], chips: [] }, true);
    return 'Hello.';
  });
  redline.send('hi');
  await redline.idle();
  expect(returned).toEqual(['first hunter2', 'second hunter2', 'third hunter2']);
  expect(redline.fake.requests).toHaveLength(1);
  expect(redline.fake.whole()).toContain('ticket 7');
  expect(redline.fake.whole()).not.toContain('hunter2');
  expect(redline.items('user').map(({ text }) => text)).toEqual(['hi']);
  expect(redline.notices()[0]).toContain('a password');
});

test('a hook that was saved a moment ago sees the next message, and Stop gives the message back', async () => {
  const redline = await startHooked({});
  const returned = returnedBy(redline);
  const hooks = { UserPromptSubmit: on('echo 1 >> "$HOME/ran"; sleep 600') };
  writeFiles(redline.home, { '.claude/settings.json': { hooks } });
  redline.send('hi');
  await eventually(() => expect(redline.lines('ran')).toHaveLength(1));
  await redline.handle({ type: 'stop' });
  await redline.idle();
  expect([returned, redline.fake.requests]).toEqual([['hi'], []]);
});

test('after a rewind to the first message, it is not queued again, and the start hooks speak again', async () => {
  for (const more of [{}, { UserPromptSubmit: on('true') }]) {
    const redline = await startHooked({ ...more, SessionStart: on('echo "on call: Kim"') });
    await redline.turn();
    await redline.conversation.checkpoints.rewind(redline.items('user')[0].id, 'both');
    expect(redline.status().queue).toEqual([]);
    await redline.turn();
    expect(redline.fake.whole().match(/on call|Go\./g)).toEqual(['on call', 'Go.']);
  }
});

test('a message that passed a hook starts a new net diff, like any other', async () => {
  const redline = await startHooked({ UserPromptSubmit: on('true') }, { mode: 'acceptEdits' });
  await redline.run(write('a.txt', 'a'));
  await redline.run(write('b.txt', 'b'));
  expect(redline.changes('applied').map(({ path }) => path)).toEqual([redline.at('b.txt')]);
});

test('a Stop hook sends the agent back, at most eight times in a row', async () => {
  const redline = await startHooked({ Stop: on([RECORD, 'exit 2']) }, { fakeOptions: { otherwise: 'Again.' } });
  await redline.turn();
  expect(redline.heard().map((input) => input.stop_hook_active)).toEqual([false, ...Array(8).fill(true)]);
  expect(redline.heard()[0].last_assistant_message).toBe('Done.');
  expect(redline.status().unfinished).toBe(false);
});

test('Stop hooks wait for the review', async () => {
  const redline = await startHooked({ Stop: on(['cat a.txt >> "$HOME/ran"', ONCE_MORE]) });
  await redline.turn(write('a.txt', 'one\n'));
  expect([redline.lines('ran'), redline.status().working]).toEqual([[], false]);
  redline.fake.script('Tested.');
  await redline.decide('accept');
  await redline.idle();
  expect(redline.lines('ran')).toEqual(['one', 'one']);
  expect(redline.fake.newest()).toContain('run the tests');
});

test('start, compaction, prompts and end are announced, and exports reach commands', async () => {
  const exporting = 'echo "export GREETING=\\"a b\\"" >> "$CLAUDE_ENV_FILE"; echo "on call: Kim"';
  const events = ['PreCompact', 'PostCompact', 'SessionEnd', 'Notification'].map((event) => [event, on(RECORD)]);
  const SessionStart = [...on(RECORD), ...on(exporting, 'startup')];
  const redline = await startHooked({ ...Object.fromEntries(events), SessionStart });
  const result = redline.last(bash('sh -c "touch x; printenv GREETING"'));
  await eventually(() => expect(redline.heard()).toHaveLength(2));
  await redline.answer('allow');
  expect(await result).toBe('a b');
  expect(redline.fake.newest(0)).toContain('on call: Kim');
  redline.fake.script('A summary.');
  await redline.handle({ type: 'compact', focus: 'tests' });
  await redline.idle();
  await redline.conversation.close();
  await (await redline.open(redline.conversation.id)).turn();
  expect(redline.heard()).toMatchObject([
    { hook_event_name: 'SessionStart', source: 'startup' },
    { notification_type: 'permission_prompt' },
    { hook_event_name: 'PreCompact', trigger: 'manual', custom_instructions: 'tests' },
    { compact_summary: 'A summary.' },
    { source: 'compact' },
    { hook_event_name: 'SessionEnd', reason: 'other' },
    { source: 'resume' },
  ]);
});

test('PreCompact can keep the history', async () => {
  const redline = await startHooked({ PreCompact: on('echo "not now" >&2; exit 2', 'manual') });
  await redline.turn();
  await redline.handle({ type: 'compact' });
  await redline.idle();
  expect([redline.items('summary'), redline.notices()]).toEqual([[], [expect.stringContaining('not now')]]);
});

test("a subagent has its start and stop, and a repository's agent has its own hooks once trusted", async () => {
  const agent = `---\nname: tester\ndescription: Tests\nhooks: ${JSON.stringify({ Stop: on(ONCE_MORE) })}\n---\nTest.`;
  const hooks = { SubagentStart: on(RECORD, 'tester'), SubagentStop: on(RECORD, 'tester') };
  const redline = await startHooked(hooks, { files: { '.claude/agents/tester.md': agent } });
  const task = () => call('Agent', { description: 'd', prompt: 'p', subagent_type: 'tester' });
  await redline.turn(task(), 'Report.');
  expect(redline.heard()).toMatchObject([
    { hook_event_name: 'SubagentStart', agent_type: 'tester' },
    { hook_event_name: 'SubagentStop', last_assistant_message: 'Report.' },
  ]);
  await redline.handle({
    type: 'trustFolder',
    fingerprints: redline.status().untrusted.map((item) => item.fingerprint),
  });
  await redline.turn(task(), 'Report.', 'Second report.');
  expect(redline.fake.newest()).toContain('Second report.');
});

test.runIf(process.platform === 'linux')('a hook does not outlive a crash', async () => {
  const redline = await startHooked({ SessionStart: on('setsid sleep 600 & echo $! >> "$HOME/pids"; wait') });
  const { child } = startCommand(redline, ['-p', 'hi']);
  await eventually(() => expect(redline.lines('pids').filter(isAlive)).toHaveLength(1));
  child.kill('SIGKILL');
  await eventually(() => expect(redline.lines('pids').filter(isAlive)).toEqual([]));
});

const named = (name, more = {}) => ({ hooks: { Stop: on(`echo ${name} >> "$HOME/ran"`) }, ...more });

test.each([
  ['untrusted', {}, {}, ['managed', 'user']],
  ['trusted', {}, {}, ['managed', 'project', 'user']],
  ['trusted', {}, { disableAllHooks: true }, ['managed']],
  ['trusted', { allowManagedHooksOnly: true }, {}, ['managed']],
  ['trusted', { disableAllHooks: true }, {}, []],
  ['restricted', {}, {}, []],
])('%s, with %j from the administrator and %j from the user, runs %j', async (state, managed, user, ran) => {
  const files = {
    '.claude/settings.json': named('project'),
    '../managed/managed-settings.json': named('managed', managed),
  };
  const host = { trusted: () => state !== 'restricted' };
  const redline = await startHooked(named('user').hooks, { files, more: user, host });
  const fingerprints = redline.status().untrusted.map((item) => item.fingerprint);
  if (state === 'trusted') await redline.handle({ type: 'trustFolder', fingerprints });
  await redline.turn();
  expect(redline.lines('ran').sort()).toEqual(ran);
});

test('a broken hook costs only itself, and /doctor gives its line and cause', async () => {
  const settings = `{ "hooks": {
    "TeammateIdle": [],
    "Stop": [
      { "matcher": "(", "hooks": [] },
      { "hooks": [
        { "type": "agent", "prompt": "x" },
        { "type": "command" },
        { "type": "command", "command": "echo 1 > \\"$HOME/ran\\"",
          "asyncRewake": true } ] } ] } }`;
  const redline = await startHooked({}, { settings });
  await redline.turn();
  expect(redline.lines('ran')).toEqual(['1']);
  redline.fake.script('Ready.');
  const rows = (await redline.conversation.makeReport('doctor')).filter(({ detail }) => detail.startsWith('Line'));
  const causes = [/2: .*TeammateIdle/, /4: .*regular expression/, /6: .*"agent"/, /7: .*"command"/, /9: .*asyncRewake/];
  expect(rows.map(({ detail }) => detail)).toEqual(causes.map((cause) => expect.stringMatching(cause)));
});
