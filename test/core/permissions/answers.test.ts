import { expect, test } from 'vitest';
import { eventually, startAgent } from '../../support/agent';
import { bash, read, write } from '../../support/tools';

const LOCAL = '.claude/settings.local.json';
const USER = '../home/.claude/settings.json';
const marker = (name = 'marker') => bash(`touch ${name}`);

async function startAsking(options = {}) {
  const redline = await startAgent({ script: [marker(), 'Done.'], ...options });
  redline.send();
  await redline.prompt();
  return redline;
}

test('"once" allows nothing further, and "this conversation" outlasts a reload but saves nothing', async () => {
  const { answer, idle, fake, send, exists, conversation, open } = await startAsking();
  await answer('allow');
  await idle();
  fake.script(marker('second'), 'Done.');
  send();
  await answer('allow', { remember: { scope: 'conversation', rules: ['Bash(touch *)'] } });
  await idle();
  await conversation.close();
  const again = await open(conversation.id);
  await again.turn(marker('third'));
  expect(['marker', 'second', 'third', LOCAL].map(exists)).toEqual([true, true, true, false]);
  expect(again.status().rules).toEqual([{ verdict: 'allow', text: 'Bash(touch *)', scope: 'conversation', file: '' }]);
  expect((await open()).status().rules).toEqual([]);
});

test('"always" saves the edited rule, keeps the rest of the file, and trusts nothing else in it', async () => {
  const before =
    '\ufeff{\r\n\t// Mine\r\n\t"other": 1,\r\n\t"permissions": {\r\n\t\t"allow": [\r\n\t\t\t"Edit"\r\n\t\t]\r\n\t}\r\n}\r\n';
  const { prompt, answer, idle, read: text, at, open, exists } = await startAsking({ files: { [LOCAL]: before } });
  expect((await prompt()).remember).toEqual({ rules: [expect.stringMatching(/^Bash\(touch/)], file: at(LOCAL) });
  await answer('allow', { remember: { scope: 'always', rules: ['Bash(touch m*)'] } });
  await idle();
  expect(text(LOCAL)).toBe(before.replace('"Edit"', '"Edit",\r\n\t\t\t"Bash(touch m*)"'));
  const other = await open();
  await other.turn(marker('more'), write('a.txt', 'a'));
  expect(['more', 'a.txt'].map(exists)).toEqual([true, false]);
  expect(other.status().untrusted).toMatchObject([{ text: 'Edit' }]);
});

test.each([
  ['a malformed rule', {}, 'touch it', 'is not a rule'],
  ['a broken file', { [LOCAL]: '{"a": ' }, 'Bash(touch *)', 'Fix it first'],
])('%s saves nothing, and the prompt stays', async (_, files, rule, complaint) => {
  const { answer, notices, prompt, exists, read: text } = await startAsking({ files });
  await answer('allow', { remember: { scope: 'always', rules: [rule] } });
  await eventually(() => expect(notices().at(-1)).toContain(complaint));
  await prompt();
  expect([exists('marker'), exists(LOCAL) ? text(LOCAL) : undefined]).toEqual([false, files[LOCAL]]);
});

test('a deny rule saved while a prompt waits beats the answer', async () => {
  const { answer, idle, exists, write: save } = await startAsking();
  save(USER, { permissions: { deny: ['Bash(touch *)'] } });
  await answer('allow');
  await idle();
  expect(exists('marker')).toBe(false);
});

test.each([
  ['acceptEdits', true],
  ['plan', false],
  ['dontAsk', false],
])('changing to %s settles the waiting prompt, and the model hears of it in the newest message', async (mode, runs) => {
  const { handle, idle, exists, fake } = await startAsking();
  await handle({ type: 'setMode', mode });
  await idle();
  expect(exists('marker')).toBe(runs);
  expect(fake.newest()).toContain('Mode: ');
  const [first, second] = fake.requests.map(({ body }) => [body.system, body.tools]);
  expect(second).toEqual(first);
});

test('trusting the folder settles the waiting prompt, for what was on screen only', async () => {
  const allowing = (...allow) => ({ permissions: { allow } });
  const {
    handle,
    idle,
    exists,
    status,
    write: save,
  } = await startAsking({
    files: { '.claude/settings.json': allowing('Bash(touch *)') },
  });
  const fingerprints = status().untrusted.map((item) => item.fingerprint);
  save('.claude/settings.json', allowing('Bash(touch *)', 'Edit'));
  await handle({ type: 'trustFolder', fingerprints });
  await idle();
  expect(exists('marker')).toBe(true);
  expect(status().untrusted).toMatchObject([{ text: 'Edit' }]);
});

test("a trusted folder's env reaches commands, and not Redline's requests", async () => {
  const env = { GREETING: 'hello', ANTHROPIC_BASE_URL: 'not an address', ANTHROPIC_API_KEY: 'other' };
  const { turn, handle, status, fake } = await startAgent({
    files: { '.claude/settings.json': { env } },
    settings: { permissions: { allow: ['Bash'] } },
  });
  const calls = [1, 2].map(() => bash('echo "[$GREETING$ANTHROPIC_API_KEY]"'));
  await turn(calls[0]);
  await handle({ type: 'trustFolder', fingerprints: status().untrusted.map((item) => item.fingerprint) });
  await turn(calls[1]);
  expect(calls.map((made) => fake.resultOf(made).text)).toEqual(['[]', '[hello]']);
});

test('a retry by hand lets that call through once, and cannot overrule a deny rule', async () => {
  const { turn, handle, status, fake, idle, exists, notices } = await startAgent({
    mode: 'dontAsk',
    settings: { permissions: { deny: ['Bash(touch never)'] } },
  });
  await turn([marker('never'), marker()]);
  const [retriable, ruledOut] = status().recentlyDenied;
  await handle({ type: 'retryDenied', id: ruledOut.id });
  expect(notices()).toEqual([expect.stringContaining('Only a change of the rules')]);
  const calls = [marker('other'), marker(), marker()];
  fake.script(calls, 'Done.');
  await handle({ type: 'retryDenied', id: retriable.id });
  await idle();
  expect(calls.map((made) => fake.resultOf(made).isError)).toEqual([true, false, true]);
  expect(['never', 'marker'].map(exists)).toEqual([false, true]);
});

test('a folder added before the first message counts as workspace, also after a reload', async () => {
  const { handle, turn, fake, conversation, open, notices } = await startAgent({ files: { '../lib/a.txt': 'shared' } });
  await handle({ type: 'addDirectory', path: '../missing' });
  await handle({ type: 'addDirectory', path: '../lib' });
  expect(notices()).toEqual([
    expect.stringContaining('is not a folder'),
    expect.stringContaining('lib counts as workspace'),
  ]);
  await turn();
  await conversation.close();
  const reading = read('../lib/a.txt');
  await (await open(conversation.id)).turn(reading);
  expect(fake.resultOf(reading).text).toContain('shared');
});

test('a read-only command waits for the review only if it could see a pending file', async () => {
  const { fake, send, prompt, commitAll, at } = await startAgent({ files: { 'docs/a.md': 'a' } });
  commitAll();
  fake.script(write('src/new.ts', ''), [bash('git log --oneline'), bash('cat docs/a.md'), bash('ls src')]);
  send();
  expect(await prompt()).toMatchObject({ subject: 'ls src', reason: undefined, pending: [at('src/new.ts')] });
});

const defaultMode = (mode) => ({ permissions: { defaultMode: mode } });
test.each([
  [undefined, {}, {}, 'default'],
  ['plan', defaultMode('auto'), {}, 'plan'],
  [undefined, defaultMode('auto'), defaultMode('manual'), 'default'],
  ['bypassPermissions', { skipDangerousModePermissionPrompt: true }, {}, 'default'],
  [undefined, defaultMode('bypassPermissions'), {}, 'bypassPermissions'],
  [undefined, { skipDangerousModePermissionPrompt: true }, defaultMode('bypassPermissions'), 'default'],
  [undefined, defaultMode('plan'), defaultMode('auto'), 'plan'],
  ['auto', { disableAutoMode: 'disable' }, {}, 'default'],
])('picked %s, with %j and a trusted %j, starts in %s', async (mode, settings, project, expected) => {
  const { handle, status, open } = await startAgent({ mode, settings, files: { '.claude/settings.json': project } });
  await handle({ type: 'trustFolder', fingerprints: status().untrusted.map((item) => item.fingerprint) });
  expect((await open()).status().mode).toBe(expected);
});

test("bypass needs the user's own opt-in, and ends when an administrator switches it off", async () => {
  const optIn = { skipDangerousModePermissionPrompt: true };
  const { handle, status, write: save } = await startAgent({ files: { '.claude/settings.json': optIn } });
  await handle({ type: 'setMode', mode: 'bypassPermissions' });
  expect(status().mode).toBe('default');
  save(USER, optIn);
  await handle({ type: 'setMode', mode: 'bypassPermissions' });
  expect(status().mode).toBe('bypassPermissions');
  save('../managed/managed-settings.json', { permissions: { disableBypassPermissionsMode: 'disable' } });
  await handle({ type: 'refreshPermissions' });
  expect(status().mode).toBe('default');
  expect(status().modes).not.toContain('bypassPermissions');
});

test.each([
  ['allow', 'plan', 'node -e 0', 'done'],
  ['deny', 'default', 'touch marker', 'refused'],
  ['deny', 'acceptEdits', 'touch marker', 'refused'],
])('"%s" counts while the mode %s has the call decided afresh', async (choice, mode, command, state) => {
  const { prompt, handle, idle, items } = await startAsking({
    script: [bash(command), 'Done.'],
    mode: choice === 'allow' ? mode : 'default',
  });
  const { id } = await prompt();
  await Promise.all([handle({ type: 'setMode', mode }), handle({ type: 'answer', id, choice })]);
  await idle();
  expect(items('tool')[0].state).toBe(state);
});

test('"always" keeps the local settings out of git', async () => {
  const { answer, idle, commitAll, git, exists } = await startAsking();
  commitAll();
  await answer('allow', { remember: { scope: 'always', rules: ['Bash(touch *)'] } });
  await idle();
  expect([exists(LOCAL), git('status', '--porcelain')]).toEqual([true, '?? marker\n']);
});
