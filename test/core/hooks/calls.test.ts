import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { call, FAKE_KEY } from '../../fake/server';
import { eventually } from '../../support/agent';
import { bash, edit, read, write } from '../../support/tools';
import { isAlive, on, prints, RECORD, specific, startHooked } from './support';

const allow = specific('PreToolUse', { permissionDecision: 'allow' });
const FORMAT = `node -e 'const fs = require("fs"), file = JSON.parse(fs.readFileSync(0)).tool_input.file_path;
fs.writeFileSync(file, fs.readFileSync(file, "utf8").toUpperCase())'`;

test('a hook gets the input and environment that it was written for, and no credential', async () => {
  const hooks = { PreToolUse: on([RECORD, 'env > "$HOME/env"'], 'Read'), PostToolUse: on(RECORD, 'Read|Bash') };
  const redline = await startHooked(hooks, { files: { 'a.txt': 'one\n' }, more: { env: { MINE: 'yes' } } });
  const reading = read('a.txt');
  await redline.run(reading, bash('echo hi'));
  const tool_input = { file_path: redline.at('a.txt') };
  const common = { session_id: redline.conversation.id, cwd: redline.root, permission_mode: 'default' };
  expect(redline.heard()).toMatchObject([
    { ...common, hook_event_name: 'PreToolUse', tool_name: 'Read', tool_input, tool_use_id: reading.id },
    { hook_event_name: 'PostToolUse', tool_response: { file: { filePath: tool_input.file_path, content: 'one\n' } } },
    { tool_name: 'Bash', tool_response: { stdout: 'hi', interrupted: false } },
  ]);
  expect(redline.lines('env')).toEqual(expect.arrayContaining([`CLAUDE_PROJECT_DIR=${redline.root}`, 'MINE=yes']));
  expect(redline.lines('env').join()).not.toContain(FAKE_KEY);
});

test.each([
  ['exit code 2', 'echo "not that" >&2; exit 2'],
  ['exit code 2, whatever it prints', `${allow}; echo "not that" >&2; exit 2`],
  ['a decision', specific('PreToolUse', { permissionDecision: 'deny', permissionDecisionReason: 'not that' })],
  ['the older decision', prints({ decision: 'block', reason: 'not that' })],
])('%s blocks a call that another hook allows, in bypass too', async (_, command) => {
  const options = { mode: 'bypassPermissions', more: { skipDangerousModePermissionPrompt: true } };
  const redline = await startHooked({ PreToolUse: on([allow, command]) }, options);
  expect(await redline.last(bash('touch made'))).toMatch(/^Error: .*not that/);
  expect(redline.exists('made')).toBe(false);
});

test('matchers and `if` choose the calls, and a repeated handler runs once', async () => {
  const log = (name, more = {}) => ({ type: 'command', command: `echo ${name} >> "$HOME/ran"`, ...more });
  const PreToolUse = [
    ...on(log('exact'), 'Bas'),
    ...on(log('pattern'), '^Ba.h'),
    ...on(log('pattern'), 'Edit, Bash'),
    ...on([log('git', { if: 'Bash(git *)' }), log('ts', { if: 'Edit(*.ts)' })], '*'),
  ];
  const redline = await startHooked({ PreToolUse });
  await redline.run(bash('echo git'), bash('ls && git --version'), write('a.ts', ''), write('a.js', ''));
  expect(redline.lines('ran').sort()).toEqual(['git', 'pattern', 'pattern', 'ts']);
});

test("a hook's allow replaces a prompt, but beats no rule, protected path or critical removal", async () => {
  const permissions = { deny: ['Bash(touch denied)'], ask: ['Bash(touch asked)'] };
  const redline = await startHooked({ PreToolUse: on(allow) }, { permissions, host: { interactive: false } });
  const refused = [bash('touch denied'), bash('touch asked'), bash(`rm -rf ${redline.root}`), write('.mcp.json', '{}')];
  await redline.run(bash('touch made'), ...refused);
  expect(Object.keys(redline.tree())).toEqual(['made']);
});

test('a hook can ask about a call that would run', async () => {
  const ask = specific('PreToolUse', { permissionDecision: 'ask', permissionDecisionReason: 'Friday' });
  const redline = await startHooked({ PreToolUse: on([allow, ask]) });
  const result = redline.last(bash('echo hi'));
  expect((await redline.prompt()).reason).toContain('Friday');
  await redline.answer('allow');
  expect(await result).toBe('hi');
});

test.each([
  [{ command: 'echo other' }, /^other$/],
  [{ command: 'touch denied' }, /forbids this/],
  [{ command: 'touch unlisted' }, /not allowed by any rule/],
  [{ nonsense: 1 }, /A hook replaced the input/],
])('updatedInput %j is prepared and decided afresh', async (updatedInput, result) => {
  const options = { permissions: { deny: ['Bash(touch denied)'] }, host: { interactive: false } };
  const redline = await startHooked({ PreToolUse: on(specific('PreToolUse', { updatedInput })) }, options);
  expect(await redline.last(bash('echo hi'))).toMatch(result);
  expect(redline.tree()).toEqual({});
});

test("PermissionRequest answers in the user's place, for a subagent too, and only when there would be a prompt", async () => {
  const decision = { behavior: 'allow', updatedInput: { command: 'touch changed' } };
  const PermissionRequest = [
    ...on([RECORD, specific('PermissionRequest', { decision })], 'Bash'),
    ...on(specific('PermissionRequest', { decision: { behavior: 'deny', message: 'no writes' } }), 'Write'),
  ];
  const redline = await startHooked({ PermissionRequest });
  expect(await redline.last(bash('echo hi'), write('a', ''))).toContain('no writes');
  await redline.turn(call('Agent', { description: 'd', prompt: 'p' }), bash('touch asked'), 'Report.');
  expect(redline.heard()).toMatchObject([{ tool_input: { command: 'touch asked' }, agent_type: 'general-purpose' }]);
  expect(Object.keys(redline.tree())).toEqual(['changed']);
});

test('after a call, hooks add feedback, replace the output, and hear of a failure', async () => {
  const redact = specific('PostToolUse', { updatedToolOutput: { stdout: 'redacted' }, additionalContext: 'noted' });
  const hooks = { PostToolUse: on([redact, 'echo lint >&2; exit 2']), PostToolUseFailure: on(RECORD) };
  const redline = await startHooked(hooks);
  expect(await redline.last(read('missing'), bash('ls missing'), bash('echo secret'))).toBe('redacted');
  expect(redline.fake.newest()).toMatch(/noted[^]*lint/);
  expect(redline.heard().map(({ error }) => error)).toEqual([expect.any(String), expect.stringContaining('exit code')]);
});

test('a formatter runs once, when the last hunk is decided, also after a reload, and the model hears of it', async () => {
  const files = { 'a.txt': `one\n${'.\n'.repeat(12)}two\n`, 'b.txt': 'b\n' };
  const first = await startHooked({ PostToolUse: on([RECORD, FORMAT], 'Edit|Write') }, { files });
  const edits = [edit('a.txt', 'one', 'uno'), edit('a.txt', 'two', 'dos'), edit('b.txt', 'b', 'c')];
  await first.run(read('a.txt'), read('b.txt'), ...edits);
  await first.decide('reject', 'b.txt');
  await first.decide('accept', 'a.txt', { hunk: 0 });
  await first.idle();
  expect(first.heard()).toEqual([]);
  await first.conversation.close();

  const second = await first.open(first.conversation.id);
  await second.decide('reject', 'a.txt');
  await second.idle();
  expect(first.heard()).toMatchObject([{ tool_name: 'Edit', tool_input: { file_path: first.at('a.txt') } }]);
  expect(first.read('a.txt')).toMatch(/^UNO\n[^]*TWO\n$/);
  expect(second.changes('applied')).toEqual([]);
  const next = edit('a.txt', 'UNO', 'EINS');
  await second.turn(next);
  expect(first.fake.newest(-2)).toMatch(/A hook then changed a.txt:[^]*\+UNO/);
  expect(first.fake.resultOf(next).isError).toBe(false);
});

test('a command that waited for the review sees the formatted file', async () => {
  const redline = await startHooked({ PostToolUse: on(FORMAT, 'Write') });
  const result = redline.last(write('a.txt', 'one\n'), bash('cat a.txt'));
  await redline.answer('allow');
  expect(await result).toBe('ONE');
});

test("a rewind takes a formatter's change back with the edit", async () => {
  const options = { files: { 'a.txt': 'one\n' }, mode: 'acceptEdits' };
  const redline = await startHooked({ PostToolUse: on(FORMAT, 'Edit') }, options);
  await redline.run(read('a.txt'), edit('a.txt', 'one', 'two'));
  expect(redline.read('a.txt')).toBe('TWO\n');
  await redline.conversation.checkpoints.rewind(redline.items('user')[0].id, 'both');
  expect(redline.read('a.txt')).toBe('one\n');
});

const HANG = 'trap "" TERM; sleep 600 & echo $! >> "$HOME/pids"; echo $$ >> "$HOME/pids"; wait';

test('a hook that fails, is missing or runs out of time is shown, and the call goes on', async () => {
  const handlers = [
    'echo oops >&2; exit 1',
    'echo "{not json}"',
    { type: 'command', command: 'no-such-program', args: [] },
    { type: 'command', command: 'sleep 600', timeout: 0.1 },
  ];
  const redline = await startHooked({ PreToolUse: on(handlers) });
  expect(await redline.last(bash('echo hi'))).toBe('hi');
  for (const cause of ['exit code 1. oops', 'JSON', 'ENOENT', 'ended after 0.1 s'])
    expect(redline.notices().join('\n')).toContain(cause);
});

test('with onFailure, a failure blocks', async () => {
  const redline = await startHooked({ PreToolUse: on({ type: 'command', command: 'exit 1', onFailure: 'block' }) });
  expect(await redline.last(bash('echo hi'))).toMatch(/^Error: .*exit code 1/);
});

test.each([
  ['PreToolUse', /^Error: Stopped/],
  ['PostToolUse', /^hi$/],
])('a %s hook that hangs is shown, and Stop leaves no process', async (event, result) => {
  const redline = await startHooked({ [event]: on(HANG) }, { script: [bash('echo hi')] });
  redline.send();
  await eventually(() => expect(redline.items('tool').at(-1)).toMatchObject({ name: 'Hook', state: 'running' }));
  await eventually(() => expect(redline.lines('pids')).toHaveLength(2));
  await redline.handle({ type: 'stop' });
  await redline.idle();
  await eventually(() => expect(redline.lines('pids').filter(isAlive)).toEqual([]));
  const [{ state, text, brief }, ...others] = redline.items('tool');
  expect(state === 'done' ? text : `Error: Stopped ${brief}`).toMatch(result);
  expect(others).toEqual([]);
});

test('an async hook holds nothing up, and ends with the conversation', async () => {
  const redline = await startHooked({ PreToolUse: on({ type: 'command', command: HANG, async: true }) });
  expect(await redline.last(bash('echo hi'))).toBe('hi');
  await eventually(() => expect(redline.lines('pids')).toHaveLength(2));
  await redline.conversation.close();
  await eventually(() => expect(redline.lines('pids').filter(isAlive)).toEqual([]));
});

test('an http hook is sent only the variables that it lists, and is not redirected', async () => {
  const received = [];
  const server = http.createServer(async (request, response) => {
    const body = Object(await json(request));
    received.push([request.url, request.headers.authorization]);
    if (body.tool_input.command === 'echo moved') response.writeHead(307, { location: '/elsewhere' });
    response.end(JSON.stringify({ decision: 'block', reason: 'by policy' }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const handler = {
    type: 'http',
    url: `http://127.0.0.1:${Object(server.address()).port}/`,
    headers: { authorization: '$TOKEN.${OTHER}.$ANTHROPIC_API_KEY' },
    allowedEnvVars: ['TOKEN', 'ANTHROPIC_API_KEY'],
  };
  const redline = await startHooked({ PreToolUse: on(handler) }, { env: { TOKEN: 't', OTHER: 'o' } });
  expect(await redline.run(bash('echo hi'), bash('echo moved'))).toEqual([
    expect.stringContaining('by policy'),
    'moved',
  ]);
  expect(received).toEqual(Array(2).fill(['/', 't..']));
  expect(redline.notices().join()).toContain('answered 307');
});

test('a prompt hook asks a model', async () => {
  const redline = await startHooked({ PreToolUse: on({ type: 'prompt', prompt: 'Is $ARGUMENTS safe?' }) });
  const asked = bash('echo "$&"');
  await redline.turn(asked, '{"ok": false, "reason": "too risky"}');
  expect(redline.fake.requests[1].body.model).toContain('haiku');
  expect(redline.fake.newest(1)).toMatch(/^Is \{.*echo \\"\$&\\".*\} safe\?$/);
  expect(redline.fake.resultOf(asked).text).toContain('too risky');
});

test('continue: false ends the turn, and the calls behind it do not run', async () => {
  const hooks = { PostToolUse: on(prints({ continue: false, stopReason: 'enough' })) };
  const redline = await startHooked(hooks, { permissions: { allow: ['Bash'] } });
  await redline.turn([bash('touch first'), bash('touch second')]);
  expect(Object.keys(redline.tree())).toEqual(['first']);
  expect(redline.fake.requests).toHaveLength(1);
  expect(redline.notices().join()).toContain('enough');
});
