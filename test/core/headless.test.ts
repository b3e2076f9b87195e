import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { call, say, think } from '../fake/server';
import { eventually, startProject } from '../support/agent';
import { CLI, runCommand, startCommand } from '../support/command';

const files = { 'a.txt': 'old\n' };
const editing = () => [
  call('Read', { file_path: 'a.txt' }),
  call('Edit', { file_path: 'a.txt', old_string: 'old', new_string: 'new' }),
];

test('searches, edits, runs an allowed command, prints only the answer, and continues', async () => {
  const [search, allowed, chained] = [
    call('Grep', { pattern: 'old' }),
    call('Bash', { command: 'node -p 6*7' }),
    call('Bash', { command: 'node -p 1 && curl --version' }),
  ];
  const project = await startProject({
    files,
    settings: '\ufeff{ "permissions": { "allow": ["Bash(node -p:*)",] } } // as people save it\r\n',
    script: [[think('Hm.'), say('Looking.'), search], editing(), [allowed, chained], 'All done.', 'Still here.'],
  });
  const first = await runCommand(project, ['-p', 'Fix it', '--model', 'sonnet', '--permission-mode', 'acceptEdits']);
  expect(first).toMatchObject({ code: 0, stdout: 'All done.\n', stderr: expect.stringContaining('curl --version') });
  expect(project.read('a.txt')).toBe('new\n');
  expect([search, allowed, chained].map(project.fake.resultOf)).toMatchObject([
    { text: 'a.txt' },
    { text: '42' },
    { isError: true },
  ]);

  expect(await runCommand(project, ['-p', '--continue', 'And?'])).toMatchObject({ code: 0, stdout: 'Still here.\n' });
  expect(project.fake.whole()).toMatch(/Fix it.*All done\..*And\?/s);
  expect(project.fake.requests.at(-1).body.model).toBe('claude-sonnet-5-6');
});

test('in Manual mode an edit is denied, with the reason', async () => {
  const calls = editing();
  const project = await startProject({ files, script: [calls, 'Could not.'] });
  expect((await runCommand(project, ['-p', 'Fix it'])).stderr).toContain('Edit(a.txt)');
  expect(project.read('a.txt')).toBe('old\n');
  expect(project.fake.resultOf(calls[1])).toMatchObject({
    isError: true,
    text: expect.stringContaining('Nobody can be asked'),
  });
});

test('piped input joins the message', async () => {
  const project = await startProject({ script: ['Read.'] });
  await runCommand(project, ['-p', 'Explain'], { input: 'a stack trace' });
  expect(project.fake.newest()).toMatch(/Explain\n\na stack trace$/);
});

test('input that never ends is refused at the limit', async () => {
  const project = await startProject();
  const script = 'yes | "$@"';
  const { stderr, status } = spawnSync('sh', ['-c', script, 'sh', process.execPath, CLI, '-p'], {
    cwd: project.root,
    env: project.env,
    encoding: 'utf8',
    timeout: 30_000,
  });
  expect([status, stderr]).toEqual([1, 'redline: A message can hold at most 2 million characters.\n']);
});

test.each([
  [['-p'], {}, 2, /message is empty/],
  [['-p', 'x', '--frobnicate'], {}, 2, /'--frobnicate'\. See redline --help/],
  [['-p', 'x', '--permission-mode', 'yolo'], {}, 2, /acceptEdits/],
  [['-p', 'x', '--continue'], {}, 1, /no conversation to continue/],
  [['-p', 'x'], { ANTHROPIC_API_KEY: '' }, 1, /subscription is not an API key/],
  [['-p', 'x'], { ANTHROPIC_API_KEY: 'wrong' }, 1, /did not accept/],
  [['-p', 'x'], { REDLINE_HOME: '/dev/null/home' }, 1, /\/dev\/null\/home/],
])('%j with %j fails clearly', async (args, env, code, message) => {
  const result = await runCommand(await startProject(), args, { env });
  expect(result).toEqual({ code, stdout: '', stderr: expect.stringMatching(message) });
  expect(result.stderr).not.toMatch(/\n\s+at /);
});

test('a server that stays overloaded is given up on', async () => {
  const project = await startProject({
    fakeOptions: { otherwise: { status: 529, headers: { 'retry-after-ms': '1' } } },
  });
  expect(await runCommand(project, ['-p', 'x'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/overloaded.*Retrying/),
  });
});

test('an interrupt ends the request, and the conversation can go on', async () => {
  const project = await startProject({ script: [{ content: [say('Half')], fault: 'stall' }, 'Whole.'] });
  const { child, finished } = startCommand(project, ['-p', 'First']);
  await eventually(() => expect(project.fake.requests).toHaveLength(1));
  child.kill('SIGINT');
  expect((await finished).code).toBe(130);
  expect((await runCommand(project, ['-pc', 'Second'])).stdout).toBe('Whole.\n');
  expect(project.fake.whole()).toContain('First');
});

test('a home that cannot be written is named with the way out, and nothing is sent', async () => {
  const project = await startProject({ files: { taken: '' } });
  const { code, stderr } = await runCommand(project, ['-p', 'Go'], { env: { REDLINE_HOME: project.at('taken') } });
  expect(stderr).toMatch(/^redline: The conversation cannot be saved: .*taken.*set REDLINE_HOME/);
  expect([code, project.fake.requests]).toEqual([1, []]);
});
