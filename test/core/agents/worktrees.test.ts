import fs from 'node:fs';
import { expect, test } from 'vitest';
import { call } from '../../fake/server';
import { bash, edit, grep, read, remove, write } from '../../support/tools';
import { delegate, held, startTeam } from './support';

const lines = 'one\r\n2\r\n3\r\n4\r\nfive\r\n';
const files = { 'a.js': lines, 'old.js': 'old\n', 'private/p.txt': 'needle\n', '.gitignore': '*.log\n' };
const permissions = { allow: ['Agent', 'Bash', 'EnterWorktree'], deny: ['Read(/private/**)'] };
const start = (scripts, more = {}) =>
  startTeam(scripts, {
    files: { ...files, '.claude/settings.json': { permissions: { deny: permissions.deny } } },
    settings: { permissions: { allow: permissions.allow } },
    commit: true,
    ...more,
  });
const isolated = (more = {}) => delegate('x', { isolation: 'worktree', ...more });
const worktrees = (team) => team.git('worktree', 'list').trim().split('\n').length - 1;
const labels = (team) =>
  team
    .changes()
    .map(({ label }) => label)
    .sort();

test('an isolated agent writes at once, its result is staged, and the worktree goes once that is accepted', async () => {
  const [task, check, last] = [isolated(), bash('cat a.js draft.js'), held('Done.')];
  const team = await start({
    main: [task],
    x: [
      [read('a.js'), read('old.js')],
      [edit('a.js', 'one', '1'), remove('old.js')],
      check,
      bash('echo made > made.js'),
      last,
    ],
  });
  team.write('draft.js', 'uncommitted\n');
  team.send();
  await team.asked('x', 5);
  expect(team.result(check)).toMatch(/^1\r?\n[^]*uncommitted$/);
  expect(team.changes()).toEqual([]);
  team.write('a.js', lines.replace('five', '5'));
  last.open();
  await team.idle();
  expect(labels(team)).toEqual(['a.js', 'made.js', 'old.js']);
  expect(team.changes('applied')).toEqual([]);
  expect(team.git('status', '--short')).toBe(' M a.js\n?? draft.js\n');
  expect(worktrees(team)).toBe(1);

  await team.decide('accept');
  await team.idle();
  expect([team.read('a.js'), team.read('made.js'), team.exists('old.js')]).toEqual([
    '1\r\n2\r\n3\r\n4\r\n5\r\n',
    'made\n',
    false,
  ]);
  expect(worktrees(team)).toBe(0);
  expect(team.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main\n');
});

test('making one waits for the review, and an untouched one is removed', async () => {
  const look = read('new.js');
  const team = await start({ main: [write('new.js', 'staged'), isolated()], x: [look] });
  team.send();
  expect(await team.prompt()).toMatchObject({ tool: 'Agent', pending: [team.at('new.js')] });
  expect(worktrees(team)).toBe(0);
  await team.answer('allow');
  await team.idle();
  expect(team.result(look)).toContain('staged');
  expect(worktrees(team)).toBe(0);
});

test("the project's rules hold in a worktree, and searches work there", async () => {
  const calls = [read('private/p.txt'), grep('needle|five')];
  const team = await start({ main: [isolated()], x: [calls] });
  await team.go();
  expect(team.result(calls[0])).toContain('Denied');
  expect(team.result(calls[1])).toContain('a.js');
  expect(team.result(calls[1])).not.toContain('p.txt');
});

test.each([
  ['a rejected change', 'echo x > new.js', 'changes that are not in the project'],
  ['a commit', 'git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m Work', 'commits'],
  ['an ignored file', 'echo x > notes.log', 'files that git ignores'],
  ['a link', 'ln -s a.js link.js', 'Not brought back: link.js'],
])('%s keeps the worktree', async (_, command, why) => {
  const task = isolated();
  const team = await start({ main: [task], x: [bash(command)] });
  await team.go();
  await team.decide('reject');
  await team.idle();
  expect(team.result(task)).toContain(why);
  expect(worktrees(team)).toBe(1);
});

test("a change that collides with the user's stays in the worktree", async () => {
  const [task, last] = [isolated(), held('Done.')];
  const team = await start({ main: [task], x: [bash('echo theirs > old.js'), last] });
  team.send();
  await team.asked('x', 2);
  team.write('old.js', 'mine\n');
  last.open();
  await team.idle();
  expect(team.result(task)).toContain('old.js: it collides');
  expect([team.changes(), team.read('old.js'), worktrees(team)]).toEqual([[], 'mine\n', 1]);
});

test('the conversation stays in a worktree across a reload, and leaving stages its changes', async () => {
  const where = bash('pwd');
  const scripts = { main: [call('EnterWorktree', { name: 'try' }), write('new.js', 'x\n')] };
  const team = await start(scripts);
  await team.go();
  expect([team.read('.claude/worktrees/try/new.js'), team.exists('new.js')]).toEqual(['x\n', false]);
  await team.conversation.close();
  const reopened = await team.open(team.conversation.id);
  scripts.main.push(where, call('ExitWorktree', { action: 'keep' }));
  reopened.send();
  await reopened.idle();
  expect(team.result(where)).toBe(team.at('.claude/worktrees/try'));
  await reopened.decide('accept');
  await reopened.idle();
  expect([team.read('new.js'), worktrees(team)]).toEqual(['x\n', 1]);
});

test('discarding asks first', async () => {
  const discard = call('ExitWorktree', { action: 'remove', discard_changes: true });
  const team = await start({ main: [call('EnterWorktree', { name: 'try' }), write('new.js', 'x\n'), discard] });
  team.send();
  expect((await team.prompt()).subject).toBe('Delete the worktree try with all the work in it');
  expect(worktrees(team)).toBe(1);
  await team.answer('allow');
  await team.idle();
  expect([worktrees(team), team.changes()]).toEqual([0, []]);
});

test('without a repository, with a bad name, or behind a link, nothing is made', async () => {
  const calls = [{ name: '../up' }, { name: 'ok' }, { name: 'ok' }].map((input) => call('EnterWorktree', input));
  const linked = () => {
    team.commitAll();
    fs.symlinkSync(team.home, team.at('.claude/worktrees'));
    return calls[2];
  };
  const team = await start({ main: [calls[0], calls[1], linked] }, { commit: false });
  await team.go();
  expect(calls.map(team.result)).toEqual(
    ['letters', 'git repository', 'behind a link'].map((words) => expect.stringContaining(words)),
  );
});

test('a worktree that the user made can be entered, and its commits come back as changes', async () => {
  const leave = call('ExitWorktree', { action: 'remove' });
  const team = await start({ main: [call('EnterWorktree', { path: '.claude/worktrees/mine' }), leave] });
  team.git('worktree', 'add', '--quiet', '-b', 'feature', '.claude/worktrees/mine');
  team.write('.claude/worktrees/mine/old.js', 'newer\n');
  team.git('-C', '.claude/worktrees/mine', 'commit', '--quiet', '--all', '--message=Work');
  await team.go();
  expect(labels(team)).toEqual(['old.js']);
  await team.decide('accept');
  await team.idle();
  expect([worktrees(team), team.git('show', 'feature:old.js')]).toEqual([0, 'newer\n']);
});
