import fs from 'node:fs';
import { expect, test } from 'vitest';
import { decide } from '../../../src/agent/permissions/decide';
import { EMPTY_SURVEY } from '../../../src/agent/permissions/policy';
import { MODES } from '../../../src/protocol/modes';
import { startAgent } from '../../support/agent';
import { bash, edit, glob, grep, move, read, remove, write } from '../../support/tools';

const given = (name, access, input = {}) => ({ name, access, input });
const fetching = (host) => given('WebFetch', { network: { host } });
const mcp = (name, input = {}) => given(name, { opaque: true }, input);

/** The real settings, tools and parser, and the verdict on a call in one word. */
async function startDeciding(permissions = {}, { settings = {}, ...options } = {}) {
  const redline = await startAgent({ settings: { permissions, ...settings }, ...options });
  const { toolbox, permissions: own } = redline.conversation;
  const decision = async ({ name, input, access = undefined }, mode = 'default') => {
    const request = { tool: name, input, access: access ?? (await toolbox.prepare(name, input)).access };
    return decide({ ...request, survey: EMPTY_SURVEY }, { ...(await own.policy()), mode });
  };
  const verdict = async (made, mode?) => {
    const { verdict, staging } = await decision(made, mode);
    return verdict === 'allow' && staging ? (staging.ownClick ? 'click' : 'stage') : verdict;
  };
  const inEachMode = async (made) => (await Promise.all(MODES.map((mode) => verdict(made, mode)))).join(' ');
  return { ...redline, decision, verdict, inEachMode };
}

const DENIED = 'deny deny deny deny deny deny';
const RUNS = 'allow allow allow allow allow allow';
const ASKS = 'ask ask ask ask deny ask';
const JUDGED = 'ask ask ask classify deny allow';
const GUARDED = 'ask ask ask ask deny allow';
const UNLESS_PLANNING = 'allow allow deny allow allow allow';
const OWN_CLICK = 'click click deny click deny allow';
const ASKS_UNLESS_PLANNING = 'ask ask deny ask deny ask';

// Modes: default, acceptEdits, plan, auto, dontAsk, bypassPermissions.
// prettier-ignore
const TABLE = [
  // What | the call | a rule that matches it | with no rule | as an allow rule | as an ask rule
  ['a read', read('src/a.ts'), 'Read(src/**)', RUNS, RUNS, ASKS],
  ['a search', grep('x'), 'Read', RUNS, RUNS, ASKS],
  ['a listing', glob('*'), 'Glob', RUNS, RUNS, ASKS],
  ['a read outside', read('~/notes.txt'), 'Read(~/*.txt)', JUDGED, RUNS, ASKS],
  ['a secret', read('.env'), 'Read(.env)', GUARDED, RUNS, ASKS],
  ['an edit', edit('src/a.ts', 'a', 'b'), 'Edit(src/**)', 'stage allow deny allow deny allow', UNLESS_PLANNING, 'click click deny click deny click'],
  ['a new file', write('b.ts', ''), 'Write', 'stage allow deny allow deny allow', UNLESS_PLANNING, 'click click deny click deny click'],
  ['an edit outside', write('~/b.ts', ''), 'Edit(~/b.ts)', OWN_CLICK, UNLESS_PLANNING, 'click click deny click deny click'],
  ['a protected file', write('.git/config', ''), 'Edit(.git/**)', OWN_CLICK, OWN_CLICK, 'click click deny click deny click'],
  ['a read-only command', bash('ls -l'), 'Bash(ls *)', RUNS, RUNS, ASKS],
  ['an unknown command', bash('./build --all'), 'Bash(./build:*)', JUDGED, 'allow allow ask allow allow allow', ASKS],
  ['a command that writes', bash('git commit -m x'), 'Bash(git commit *)', 'ask ask deny classify deny allow', UNLESS_PLANNING, ASKS_UNLESS_PLANNING],
  ['a new folder', bash('mkdir out'), 'Bash(mkdir *)', 'ask allow deny allow deny allow', UNLESS_PLANNING, ASKS_UNLESS_PLANNING],
  ['a removal', bash('rm a.txt'), 'Bash(rm *)', 'ask allow deny classify deny allow', UNLESS_PLANNING, ASKS_UNLESS_PLANNING],
  ['a redirection', bash('echo a > a.txt'), 'Edit(a.txt)', 'ask allow deny allow deny allow', UNLESS_PLANNING, ASKS_UNLESS_PLANNING],
  ['a protected redirection', bash('echo a > .mcp.json'), 'Bash', 'ask ask deny ask deny allow', 'ask ask deny ask deny allow', ASKS_UNLESS_PLANNING],
  ['a secret in the shell', bash('cat .env'), 'Bash(cat *)', GUARDED, GUARDED, ASKS],
  ['removing the workspace', bash('rm -rf .'), 'Bash', ASKS_UNLESS_PLANNING, ASKS_UNLESS_PLANNING, ASKS_UNLESS_PLANNING],
  ['the network', fetching('a.example'), 'WebFetch(domain:a.example)', JUDGED, RUNS, ASKS],
  ['an MCP tool', mcp('mcp__db__query'), 'mcp__db', JUDGED, 'allow allow ask allow allow allow', ASKS],
  ['a subagent', given('Agent', { ruleSubject: 'Explore' }), 'Task(Explore)', RUNS, RUNS, ASKS],
];

test.each(TABLE)('%s, by mode and rule', async (_, made, rule, plain, allowed, asked) => {
  const { inEachMode, write: save } = await startDeciding();
  const under = (permissions) => {
    save('../home/.claude/settings.json', { permissions });
    return inEachMode(made);
  };
  expect(await under({})).toBe(plain);
  expect(await under({ allow: [rule] })).toBe(allowed);
  expect(await under({ allow: [rule], ask: [rule] })).toBe(asked);
  expect(await under({ allow: [rule], ask: [rule], deny: [rule] })).toBe(DENIED);
});

// prettier-ignore
test.each([
  [['Read(notes.txt)'], [read('notes.txt'), read('a/b/NOTES.txt'), read('a/../notes.txt'), read('~/notes.txt'), bash('head notes.txt'), bash('wc < notes.txt'), write('notes.txt', ''), move('notes.txt', 'b'), remove('notes.txt')], [read('notes.txt.md')]],
  [['Read(./private/**)'], [read('private/a'), read('app/private/b/c')], [read('privateer/a')]],
  [['Read(/skills/**)'], [read('~/.claude/skills/a.md')], [read('skills/a.md')]],
  [['Read(//**/project/a.txt)'], [read('a.txt')], [read('b/a.txt')]],
  [['Read(../other/**)'], [read('../other/a')], [read('other/a')]],
  [['Read(*.log)', 'Read(!keep.log)'], [read('a.log')], [read('keep.log')]],
  [['Read(logs)', 'Read(!logs/keep.log)'], [read('logs/keep.log')], [read('a.log')]],
  [['Edit(*.lock)'], [write('a.lock', ''), bash('ls > a.lock'), bash('ls | tee a.lock'), bash('rm a.lock')], [read('a.lock')]],
  [['Bash(touch *)'], ['true && touch a', 'true; touch a', 'ls | touch a', 'ls\ntouch a', 'echo $(touch a)', '/usr/bin/touch a', 'A=1 touch a', "sh -c 'touch a'", 'timeout 5 touch a'].map((each) => bash(each)), [bash('echo touch a')]],
  [['Bash(git\u00a0push *)', 'Read(caf\u00e9/**)'], [bash('git push'), read('cafe\u0301/a')], [bash('git pushy')]],
  [['Bash(git * main)'], [bash('git push origin main')], [bash('git log mainline')]],
  [['Bash(timeout:9*)'], [bash('ls', { timeout: 9000 })], [bash('ls', { timeout: 5 }), bash('ls')]],
  [['WebFetch(domain:*.a.example)'], [fetching('x.y.A.example.')], [fetching('a.example'), fetching('xa.example')]],
  [['WebFetch(domain:a.*)'], [fetching('a.example')], [fetching('a.b.example')]],
  [['mcp__*'], [mcp('mcp__db__query')], [read('a')]],
  [['mcp__db'], [mcp('mcp__db__query')], [mcp('mcp__dbx__query')]],
  [['mcp__db__query(write:true)'], [mcp('mcp__db__query', { write: true })], [mcp('mcp__db__query', { write: false })]],
  [['Skill(deploy *)'], ['deploy', 'deploy now'].map((ruleSubject) => given('Skill', { ruleSubject })), [given('Skill', { ruleSubject: 'deployer' })]],
])('denying %j', async (deny, stopped, spared) => {
  const { verdict } = await startDeciding({ deny });
  for (const made of stopped) expect(await verdict(made, 'bypassPermissions'), JSON.stringify(made)).toBe('deny');
  for (const made of spared) expect(await verdict(made, 'bypassPermissions'), JSON.stringify(made)).toBe('allow');
});

// prettier-ignore
test.each([
  [['Bash(npm test *)', 'Bash(./filter *)'], ['npm test', 'npm test -- a | ./filter x', 'NO_COLOR=1 npm test 2>&1 | tail -5'], ['npm testify', 'npm test && ./other', 'npm test $(./other)', 'npm test > out', 'LD_PRELOAD=x npm test']],
  [['Bash(find *)'], ['find . -name a'], ['find . -delete', 'find . -exec ./x {} +']],
  [['Bash(cat *)', 'Bash(cp *)'], ['cp a b'], ['cat ~/notes.txt', 'cp a ~/b', 'cp .env b', 'cp a .git/config']],
  [['Bash(./a && ./b)'], ['./a && ./b'], ['./a']],
  [['*', 'B*'], [], ['./a']],
])('allowing %j', async (allow, running, asking) => {
  const { verdict } = await startDeciding({ allow });
  for (const command of running) expect(await verdict(bash(command)), command).toBe('allow');
  for (const command of asking) expect(await verdict(bash(command)), command).toBe('ask');
});

test('an allow rule for a folder holds at the top only, and a broad one does not open secrets', async () => {
  const { verdict } = await startDeciding({ allow: ['Edit(src/**)', 'Read', 'Read(**)', 'mcp__*', 'mcp__db__get*'] });
  const calls = [write('src/a', ''), write('lib/src/a', ''), read('.env'), mcp('mcp__db__put'), mcp('mcp__db__getAll')];
  expect(await Promise.all(calls.map((made) => verdict(made)))).toEqual(['allow', 'stage', 'ask', 'ask', 'allow']);
});

test('a link is denied by either of its names, and allowed only by both', async () => {
  const { verdict, at } = await startDeciding(
    { deny: ['Read(vault/**)'], allow: ['Edit(src/**)'] },
    { files: { 'src/a': '' } },
  );
  const links = { 'src/in': '../vault/key', 'src/out': '../b', plain: '.env', away: '../home' };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, at(name));
  const calls = [read('src/in'), write('src/out', ''), read('plain'), read('away/a')];
  expect(await Promise.all(calls.map((made) => verdict(made)))).toEqual(['deny', 'stage', 'ask', 'ask']);
});

test('removing the root, the home folder or something unknown always needs a person', async () => {
  const { verdict } = await startDeciding({ allow: ['Bash'] });
  for (const command of ['rm -rf /', 'rm -rf /usr', 'rm -rf ~', 'rm -r ..', 'rm -rf "$DIR"/*', "sh -c 'rm -rf ~/'"])
    expect(await verdict(bash(command), 'bypassPermissions'), command).toBe('ask');
});

test("Redline's data and the settings are protected even where they count as workspace", async () => {
  const { verdict, conversation } = await startDeciding({ additionalDirectories: ['~'], allow: ['Edit'] });
  for (const name of ['~/.redline/trust/a.json', '~/.claude/settings.json', '~/.zshrc', 'app/.GIT/hooks/a', '.git'])
    expect(await verdict(write(name, ''), 'acceptEdits'), name).toBe('click');
  expect(await verdict(write('~/notes.txt', ''))).toBe('allow');
  expect(await verdict(write('.claude/worktrees/a/b.ts', ''))).toBe('allow');
  expect(await verdict(write(`~/.redline/plans/${conversation.id}/a.md`, ''), 'plan')).toBe('allow');
});

test('the rules that a prompt offers allow the call', async () => {
  const { decision, verdict, write: save } = await startDeciding();
  const calls = ['npm test && ./lint src', './a > "out [1].txt"', 'cat ~/notes.txt', 'mkdir a'].map((each) =>
    bash(each),
  );
  for (const made of [...calls, read('.env'), read('~/a b/[id].ts'), fetching('a.example'), mcp('mcp__db__query')]) {
    save('../home/.claude/settings.json', {});
    const { rules } = await decision(made);
    save('../home/.claude/settings.json', { permissions: { allow: rules } });
    expect(await verdict(made), JSON.stringify(rules)).toBe('allow');
  }
});

test('auto mode sets aside rules that allow any code', async () => {
  const { verdict } = await startDeciding({
    allow: ['Bash', 'Bash(python3 *)', 'Bash(npm run:*)', 'Bash(npm run lint)'],
  });
  const verdicts = ['python3 a.py', 'npm run deploy', 'npm run lint'].map((each) => verdict(bash(each), 'auto'));
  expect(await Promise.all(verdicts)).toEqual(['classify', 'classify', 'allow']);
});

test('where the settings ask for a sandbox, the user is told and every command that could write asks', async () => {
  const { inEachMode, notices } = await startDeciding(
    { allow: ['Bash'] },
    { settings: { sandbox: { enabled: true } } },
  );
  expect([await inEachMode(bash('./build')), await inEachMode(bash('ls'))]).toEqual([ASKS, RUNS]);
  expect(notices()).toEqual([expect.stringContaining('sandbox')]);
});

test('settings can forbid outside paths in every mode', async () => {
  const { inEachMode } = await startDeciding({
    blockReadsOutsideWorkingDirectories: true,
    blockWritesOutsideWorkingDirectories: true,
  });
  expect([await inEachMode(read('~/a')), await inEachMode(write('~/a', ''))]).toEqual([DENIED, DENIED]);
});

test('what a broken file may have denied asks in every mode, and the rest goes on', async () => {
  const files = { '.claude/settings.json': '{"permissions": {"deny": [Bash(ls *)]}}' };
  const { inEachMode, notices } = await startDeciding({ allow: ['Bash'] }, { files });
  expect([await inEachMode(bash('ls')), await inEachMode(read('a'))]).toEqual([ASKS, RUNS]);
  expect(notices()).toEqual([expect.stringContaining('settings.json, line 1')]);
});

test('a deny rule that names a link also guards what it leads to', async () => {
  const { verdict, at, write: save } = await startDeciding({}, { files: { 'dotfiles/cloud/a': '', 'store/a': '' } });
  fs.symlinkSync(at('dotfiles/cloud'), at('../home/.cloud'));
  fs.symlinkSync('store', at('vault'));
  save('../home/.claude/settings.json', { permissions: { deny: ['Read(~/.cloud/**)', 'Read(vault/**)'] } });
  const calls = [read('dotfiles/cloud/a'), read('store/a'), read('dotfiles/other')];
  expect(await Promise.all(calls.map((made) => verdict(made)))).toEqual(['deny', 'deny', 'allow']);
});
