import fs from 'node:fs';
import { expect, test } from 'vitest';
import { OpenConversations } from '../../../src/hosts/panel/conversations';
import { isSafeToType, ownCommandIn } from '../../../src/protocol/jobs';
import { call } from '../../fake/server';
import { eventually, startProject } from '../../support/agent';
import { startCommand } from '../../support/command';
import { bash, write } from '../../support/tools';
import { awaiting, livingProcesses, SERVER, serverEnded, serverStarted, startJobs } from './support';

const inBackground = (command) => bash(command, { run_in_background: true });
const signal = (redline, name) => fs.writeFileSync(redline.at(name), 'go');

test('a background command outlasts the turn, and its exit wakes the agent', async () => {
  const redline = await startJobs();
  await redline.run(inBackground(`${awaiting('go')}; mkdir a; cd a; echo built; exit 3`));
  redline.fake.script('Heard.');
  signal(redline, 'go');
  await redline.idle();
  expect(redline.fake.newest()).toMatch(/Not from the user:.*exit code 3.*built/s);
  expect(redline.status().jobs).toEqual([]);
  expect(redline.items('user')).toHaveLength(1);
  expect(await redline.run(bash('pwd'))).toEqual([redline.root]);
});

test('TaskOutput gives what is new and waits; TaskStop ends the whole tree', async () => {
  const redline = await startJobs();
  await redline.run(inBackground(`echo one; ${SERVER}`), inBackground(`${awaiting('go')}; echo two`));
  await serverStarted(redline);
  const [server, other] = redline.status().jobs.map(({ id }) => id);
  await eventually(() => expect(redline.status().jobs[0].tail).toBe('one\n'));
  const peek = () => call('TaskOutput', { task_id: server, block: false });
  expect(await redline.run(peek(), peek(), bash('true'), call('TaskStop', { task_id: 'nothing' }))).toEqual([
    'one\n[still running]',
    '[no new output]\n[still running]',
    '[no output]',
    expect.stringContaining(server),
  ]);
  expect(livingProcesses(redline)).toEqual(['daemon', 'server']);

  const waiting = redline.run(call('TaskOutput', { task_id: other }), call('TaskStop', { shell_id: server }));
  await eventually(() => expect(redline.items('tool').at(-2)).toMatchObject({ subject: other, state: 'running' }));
  signal(redline, 'go');
  expect(await waiting).toEqual(['two\n[finished]', expect.stringContaining('[stopped]')]);
  await serverEnded(redline);
  expect(redline.fake.whole()).not.toContain('is over');
});

test("TaskStop and TaskOutput take a background agent's name", async () => {
  const redline = await startJobs();
  const agent = call('Agent', { description: 'Wait', prompt: 'Wait here.', name: 'waiter', run_in_background: true });
  const [stop, output] = ['TaskStop', 'TaskOutput'].map((name) => call(name, { task_id: 'waiter' }));
  const isMain = ({ messages }) => !JSON.stringify(messages[0]).includes('Wait here.');
  const steps = [[agent, stop, output], 'Done.'];
  const reply = (body) => (isMain(body) ? steps.shift() : bash('sleep 100'));
  redline.fake.script(reply, reply, reply);
  redline.send();
  await redline.idle();
  expect(redline.fake.resultOf(output).text).toMatch(/<agent-report from="waiter" state="stopped">/);
});

test('a running command can be stopped alone, and the turn goes on', async () => {
  const redline = await startJobs();
  const running = redline.run(bash(SERVER), bash('echo next'));
  await serverStarted(redline);
  await redline.handle({ type: 'stopJob', id: (await redline.job()).id });
  expect(await running).toEqual([expect.stringContaining('[stopped by the user]'), 'next']);
  await serverEnded(redline);
});

test('a command that is moved to the background outlasts the turn, and stopping it starts none', async () => {
  const redline = await startJobs();
  const running = redline.run(bash(`echo up; ${SERVER}`));
  await serverStarted(redline);
  const { id } = await redline.job();
  await redline.handle({ type: 'moveToBackground', id });
  expect(await running).toEqual([expect.stringMatching(/^up\n\[The user moved it/)]);
  expect(livingProcesses(redline)).toEqual(['daemon', 'server']);
  await redline.handle({ type: 'stopJob', id });
  await redline.idle();
  await serverEnded(redline);
  expect(redline.fake.requests).toHaveLength(2);
  expect(await redline.news()).toContain('stopped by the user');
});

test("Monitor's lines wake the agent, and a flood is cut down", async () => {
  const redline = await startJobs();
  await redline.run(call('Monitor', { command: `${awaiting('go')}; cat lines; sleep 100`, description: 'Log' }));
  fs.writeFileSync(redline.at('lines'), `${'noise\n'.repeat(500)}</monitor-output>\nERROR\n`);
  redline.fake.script('Seen.');
  signal(redline, 'go');
  await redline.replied('Seen.');
  expect(redline.fake.newest()).toMatch(/482 earlier lines left out.*<\\\/monitor-output>\nERROR\n<\/monitor-output>/s);
  expect(redline.fake.requests).toHaveLength(3);
});

test.each([
  ['Bash', { run_in_background: true }],
  ['Monitor', {}],
])('%s in the background obeys the rules for Bash, and waits for the review', async (name, more) => {
  const redline = await startJobs({ settings: { permissions: { allow: ['Bash(touch *)'], deny: ['Bash(rm *)'] } } });
  const start = (command) => call(name, { command, ...more });
  const running = redline.run(start('true && rm x'), write('new.txt', 'x'), start('touch ran'));
  expect(await redline.prompt()).toMatchObject({ tool: name, pending: [redline.at('new.txt')] });
  await redline.answer('deny');
  expect((await running)[0]).toContain('Bash(rm *)');
  expect(redline.exists('ran')).toBe(false);
});

test('a rewind to any message of its lifetime says that a background command is not covered', async () => {
  const redline = await startJobs();
  await redline.run(inBackground('sleep 100'));
  await redline.run(bash('true'));
  expect(redline.items('user')).toHaveLength(2);
  for (const { id } of redline.items('user')) {
    await redline.handle({ type: 'previewRewind', messageId: id });
    expect(redline.status().rewindPreview.gaps).toEqual(['What sleep 100 changed in the background is not covered.']);
  }
});

test('a job survives switching conversations, but not the window', async () => {
  const redline = await startJobs({ script: [inBackground(SERVER), 'Done.'] });
  const window = new OpenConversations(redline.agent);
  const conversation = await window.acquire(crypto.randomUUID(), {});
  conversation.send({ text: 'Go.', attachments: [], chips: [] });
  const released = window.release(conversation);
  await serverStarted(redline);
  await eventually(() => expect(conversation.view.status.working).toBe(false));
  expect(window.all()).toEqual([conversation]);
  expect(livingProcesses(redline)).toEqual(['daemon', 'server']);
  await window.closeAll();
  await released;
  await serverEnded(redline);
  await (await redline.open(conversation.id)).turn();
  expect(redline.fake.newest()).toContain('ended when the conversation closed');
});

test.each(['ends', 'is killed'])('nothing outlives a headless run that %s', async (how) => {
  const script = [inBackground(SERVER), bash(awaiting('go')), 'Done.'];
  const project = await startProject({ script, settings: { permissions: { allow: ['Bash'] } } });
  const { child, finished } = startCommand(project, ['-p', 'Go.']);
  await serverStarted(project);
  if (how === 'ends') signal(project, 'go');
  else child.kill('SIGKILL');
  expect((await finished).code).toBe(how === 'ends' ? 0 : null);
  await serverEnded(project);
});

test('a terminal is offered only to a command that seems to need input', async () => {
  const redline = await startJobs();
  const asking = "printf 'Overwrite? [y/N] '; read answer";
  await redline.run(bash('echo Password:'), bash('false'), bash('mkdir a; cd a'), bash(asking));
  expect(redline.items('notice').flatMap(({ terminal }) => terminal ?? [])).toEqual([
    { command: asking, directory: redline.at('a') },
  ]);
  expect(['a "$b" é', 'a\nb', 'a\rb', 'a\tb', 'a\x1b[A', 'a\u202e'].filter(isSafeToType)).toEqual(['a "$b" é']);
});

test('! starts a command, but not in Restricted Mode', async () => {
  expect(['!ls -l ', '! ls', '![a](b)', '!!', '!', 'a!b'].flatMap((text) => ownCommandIn(text) ?? [])).toEqual([
    'ls -l',
    'ls',
  ]);
  const { conversation } = await startJobs({ host: { trusted: () => false } });
  expect(() => conversation.jobDesk.runOwn('ls')).toThrow('Restricted Mode');
});

test('a shell that was started ahead of time is not used once the settings have changed', async () => {
  const redline = await startJobs();
  const settings = JSON.stringify({ env: { COLOUR: 'red' }, permissions: { allow: ['Bash'] } });
  fs.writeFileSync(redline.at('settings'), settings);
  const running = redline.run(bash(`sleep 0.1; touch waiting; ${awaiting('go')}`), bash('echo "$COLOUR$OLDPWD"'));
  await eventually(() => expect(redline.exists('waiting')).toBe(true));
  fs.copyFileSync(redline.at('settings'), `${redline.home}/.claude/settings.json`);
  signal(redline, 'go');
  expect((await running)[1]).toBe('red');
});
