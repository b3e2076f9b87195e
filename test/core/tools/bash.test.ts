import { spawn, spawnSync } from 'node:child_process';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '../../support/agent';
import { makeScratch } from '../../support/scratch';
import { bash, read, startTools } from '../../support/tools';

const onLinux = process.platform === 'linux';
/** Each of these notes its process id in a file, and then stays. */
const stay = (name) => `sh -c 'echo $$ > ${name}; exec sleep 100'`;
const awaiting = (name) => `until [ -s ${name} ]; do sleep 0.01; done`;
const stayers = [
  `${stay('job')} & ${awaiting('job')}`,
  `(trap '' TERM; ${stay('stubborn')}) & ${awaiting('stubborn')}`,
  `${onLinux ? 'setsid' : ''} ${stay('daemon')} & ${awaiting('daemon')}`,
].join('; ');

function expectAllEnded(project) {
  const stateOf = (name) =>
    spawnSync('ps', ['-o', 'stat=', '-p', project.read(name).trim()], { encoding: 'utf8' }).stdout;
  return eventually(() => expect(['job', 'stubborn', 'daemon'].map(stateOf).join('')).toMatch(/^(Z\S*|\s)*$/));
}

test('shell features behave as in a script', async () => {
  const { run } = await startTools();
  const cases = [
    ['true', '[no output]'],
    ['echo out; echo err >&2; exit 3', 'Error: out\nerr\n[exit code 3]'],
    ['echo a > /dev/stdout; echo b > /dev/stderr; echo c | tee /dev/stderr', 'a\nb\nc\nc'],
    ['wait; (sleep 0.05; echo late) & wait; echo done', 'late\ndone'],
    ['exec echo replaced', 'replaced'],
    ['exec 3>file; echo three >&3; cat file', 'three'],
    ['set -eu; false; echo unreachable', 'Error: [exit code 1]'],
    ['set -x; true', expect.stringMatching(/^\++ true$/)],
    ["trap 'echo bye >&2' EXIT; echo hi", 'hi\nbye'],
    ['cat <<\'END\'\n$HOME `x` "q"\nEND', '$HOME `x` "q"'],
    ['# a comment\necho "$#" # another', '0'],
    ['echo (', expect.stringMatching(/^Error: .*syntax error.*exit code 2/s)],
    ['no-such-program', expect.stringMatching(/line 1: no-such-program: command not found\n\[exit code 127]/)],
    ['kill -KILL $$', 'Error: [ended by SIGKILL]'],
    ['cat; read x || echo closed; [ -t 1 ] || echo no terminal', 'closed\nno terminal'],
    ["printf '\\xe2\\x82'; sleep 0.05; printf '\\xac \\033[31mred\\033[0m'", '€ red'],
    ['yes | head -n 1', 'y'],
    ['a\0b', expect.stringContaining('NUL')],
    [`echo ${'x'.repeat(130_000)}`, expect.stringContaining('Write it to a script')],
  ];
  expect(await run(...cases.map(([command]) => bash(command)))).toEqual(cases.map(([, expected]) => expected));
});

test("commands get the profile's PATH and no credential", async () => {
  const profile = 'echo Welcome; export PATH="$HOME/tools:$PATH" ANTHROPIC_AUTH_TOKEN=from-profile';
  const { last } = await startTools(
    {},
    {
      homeFiles: { '.profile': profile, 'tools/mine': 'echo mine' },
      env: { SHELL: '/bin/sh', ELECTRON_RUN_AS_NODE: '1' },
    },
  );
  expect(await last(bash('chmod +x ~/tools/mine; mine; env | grep -E "KEY|TOKEN|ELECTRON" || echo none'))).toBe(
    'mine\nnone',
  );
});

test('the directory carries over, however the command ends, until it is gone', async () => {
  const { run, root } = await startTools({ 'a/b c/d/file': '' });
  const results = await run(
    ...['cd a; X=1', 'cd "b c"; exit 0', 'trap : EXIT; cd d', 'echo "$PWD$X"', `rm -r ${root}/a`, 'pwd'].map(
      (command) => bash(command),
    ),
  );
  expect(results[0]).toBe('[The directory is now a]');
  expect([results[3], results[5]]).toEqual([`${root}/a/b c/d`, root]);
});

test('git opens neither pager nor editor', async () => {
  const { run, commitAll, git } = await startTools({ a: '' });
  commitAll();
  for (const key of ['core.pager', 'core.editor']) git('config', key, 'sleep 100 #');
  const commit = 'git -c user.name=test -c user.email=test@example.com commit --allow-empty';
  expect(await run(bash('git --paginate log --format=%s'), bash(commit))).toEqual([
    'Start',
    expect.stringContaining('empty commit message'),
  ]);
});

test('long output keeps its head and tail, and the whole can be read', async () => {
  const { last } = await startTools({}, { settings: { permissions: { allow: ['Bash'] } } });
  const result = await last(bash('seq 200000'));
  expect(result).toMatch(/^1\n2\n.*\n200000$/s);
  expect(result.length).toBeLessThan(31_000);
  const file = /The whole output is in (.*)]/.exec(result)[1];
  expect(await last(read(file, { offset: 99_999, limit: 1 }))).toMatch(/^99999\t99999\n.* of 200000\./);
});

test('a command returns when its shell exits, and leaves nothing running', async () => {
  const redline = await startTools();
  expect(await redline.last(bash(`${stayers}; echo started`))).toBe('started');
  await expectAllEnded(redline);
});

test('a timeout gives the output so far', async () => {
  const { last } = await startTools();
  const result = await last(bash("trap '' TERM; echo so far; sleep 100", { timeout: 2000 }));
  expect(result).toBe('Error: so far\n[timed out after 2 s]');
});

test('output streams while the command runs, and Stop ends it all', async () => {
  const redline = await startTools({}, { script: [bash(`${stayers}; echo running; sleep 100`)] });
  redline.send();
  await eventually(() => expect(redline.items('tool')).toMatchObject([{ state: 'running', text: 'running\n' }]));
  await redline.handle({ type: 'stop' });
  await redline.idle();
  expect(await redline.news()).toMatch(/running\n.*\[stopped]/s);
  await expectAllEnded(redline);
});

test('nothing outlives a host that is killed', async () => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const contents = `import { Shell } from './src/workspace/shell';
    new Shell(process.cwd(), async () => process.env, process.cwd()).start(process.argv[2], new AbortController().signal);`;
  const stdin = { contents, resolveDir: process.cwd() };
  buildSync({ stdin, bundle: true, platform: 'node', outfile: scratch.at('host.cjs') });
  const host = spawn(process.execPath, ['host.cjs', `${stayers}; touch ready; sleep 100`], {
    cwd: scratch.root,
    env: scratch.env,
  });
  onTestFinished(() => void host.kill('SIGKILL'));
  await eventually(() => expect(scratch.exists('ready')).toBe(true));
  host.kill('SIGKILL');
  await expectAllEnded(scratch);
});
