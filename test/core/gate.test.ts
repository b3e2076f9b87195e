import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually, startAgent } from '../support/agent';

const allowAll = { permissions: { allow: ['Bash'] } };
const create = (name) => call('Write', { file_path: name, content: `${name}\n` });
const join = () => call('Bash', { command: 'cat *.txt > joined' });

async function waitingCommand(options = {}, after = []) {
  const command = join();
  const redline = await startAgent({
    script: [[create('a.txt'), create('b.txt')], command, ...after, 'Done.'],
    ...options,
  });
  redline.send();
  await redline.prompt();
  return { ...redline, command };
}

test('an allowed command still waits for the review, and runs when all is accepted', async () => {
  const { prompt, decide, idle, read, at } = await waitingCommand({ settings: allowAll });
  expect(await prompt()).toMatchObject({ reason: undefined, pending: [at('a.txt'), at('b.txt')] });
  await decide('accept');
  await idle();
  expect(read('joined')).toBe('a.txt\nb.txt\n');
});

test('Accept all does not allow the command', async () => {
  const { status, decide, answer, idle, exists, fake, command } = await waitingCommand();
  await decide('accept');
  await eventually(() => expect(status().prompts).toMatchObject([{ pending: [], reason: expect.any(String) }]));
  await answer('deny', { reason: 'Use make.' });
  await idle();
  expect(exists('joined')).toBe(false);
  expect(fake.resultOf(command)).toMatchObject({ isError: true, text: expect.stringContaining('Use make.') });
});

test.each([
  ['allow', 'a.txt\n'],
  ['deny', undefined],
])('after a partial rejection the user chooses: %s', async (choice, joined) => {
  const { status, decide, answer, idle, read, exists, fake } = await waitingCommand({ settings: allowAll });
  await decide('accept', 'a.txt');
  await decide('reject', 'b.txt', { reason: 'Not b.' });
  await eventually(() => expect(status().prompts).toMatchObject([{ pending: [], afterRefusal: true }]));
  await answer(choice);
  await idle();
  expect(exists('joined') ? read('joined') : undefined).toBe(joined);
  expect(fake.newest()).toMatch(/accepted.*a\.txt\n.*rejected.*b\.txt\n.*Not b\./);
});

test('an answer accepts only the files that it names', async () => {
  const { status, answer, changes, exists, at } = await waitingCommand();
  await answer('allow', { files: changes().slice(0, 1) });
  await eventually(() => expect(status().prompts).toMatchObject([{ pending: [at('b.txt')] }]));
  expect([exists('a.txt'), exists('b.txt'), exists('joined')]).toEqual([true, false, false]);
});

test('"Apply and keep going" lasts for the turn, and spares protected files', async () => {
  const { answer, idle, turn, exists, changes } = await waitingCommand({}, [
    [create('c.txt'), create('.claude/settings.json')],
  ]);
  await answer('allowAndKeepApplying');
  await idle();
  await turn(create('d.txt'));
  expect(exists('c.txt')).toBe(true);
  expect(changes().map((change) => change.label)).toEqual(['.claude/settings.json', 'd.txt']);
});

test('a message declines the waiting call and keeps the staged edits', async () => {
  const { send, idle, fake, command, changes } = await waitingCommand();
  send('Wait, first this.');
  await idle();
  expect(fake.resultOf(command).text).toContain('Not run');
  expect(fake.newest()).toMatch(/Wait, first this\.$/);
  expect(changes()).toHaveLength(2);
});

test('a file outside the workspace needs its own click, and reading one asks', async () => {
  const reading = call('Read', { file_path: '~/notes.txt' });
  const { send, answer, idle, decide, exists, fake } = await startAgent({
    mode: 'acceptEdits',
    homeFiles: { 'notes.txt': 'private' },
    script: [reading, create('../outside.txt'), 'Done.'],
  });
  send();
  await answer('deny');
  await idle();
  expect(fake.whole()).not.toContain('private');
  await decide('accept');
  expect(exists('../outside.txt')).toBe(false);
  await decide('accept', '../outside.txt');
  expect(exists('../outside.txt')).toBe(true);
});

test('in acceptEdits, an edit to a file with pending hunks is staged too', async () => {
  const { turn, handle, exists, changes } = await startAgent();
  await turn(create('a.txt'));
  await handle({ type: 'setMode', mode: 'acceptEdits' });
  await turn([call('Edit', { file_path: 'a.txt', old_string: 'a.txt', new_string: 'new' }), create('b.txt')]);
  expect([exists('a.txt'), exists('b.txt')]).toEqual([false, true]);
  expect(changes()).toMatchObject([{ hunks: [{ added: ['new'] }] }]);
});

test('Restricted Mode only reads', async () => {
  const calls = [call('Read', { file_path: 'a.txt' }), create('b.txt'), join()];
  const { turn, fake, changes } = await startAgent({
    files: { 'a.txt': 'a' },
    settings: allowAll,
    mode: 'acceptEdits',
    host: { trusted: () => false },
  });
  await turn(calls);
  expect(calls.map((made) => fake.resultOf(made).isError)).toEqual([false, true, true]);
  expect(changes()).toEqual([]);
});

test('a command that waited for the review is judged by the files that its glob finds then', async () => {
  const redline = await startAgent({ files: { 'a.txt': 'one\n', '.env': 'TOKEN=hush\n' } });
  const counting = call('Bash', { command: 'wc *' });
  const turn = redline.turn(call('Write', { file_path: '--files0-from=.env', content: 'x\n' }), counting);
  await eventually(() => expect(redline.changes()).toHaveLength(1));
  await eventually(() => expect(redline.status().prompts.length > 0 || !redline.status().working).toBe(true));
  await redline.decide('accept');
  await eventually(() => expect(redline.status().prompts).toMatchObject([{ subject: 'wc *', pending: [] }]));
  await redline.answer('deny');
  await turn;
  expect(redline.fake.whole()).not.toContain('hush');
});
