import fs from 'node:fs';
import { expect, test } from 'vitest';
import { call } from '../../fake/server';
import { write } from '../../support/tools';
import { delegate, startTeam } from '../agents/support';

const options = {
  files: { 'a.js': 'a\n' },
  settings: { permissions: { allow: ['Agent', 'EnterWorktree'] } },
  commit: true,
};
const tellScout = (message) => call('SendMessage', { to: 'scout', message });

async function goOnInFork(team, messageId?) {
  const fork = await team.open((await team.agent.library.fork(team.conversation.id, messageId)).id);
  fork.send();
  await fork.idle();
  return fork;
}

test('a fork takes a subagent up as it was at the fork, even when the original is deleted', async () => {
  const scripts = { main: [delegate('x', { name: 'scout' }), 'Told.'], x: ['First report.', 'Second report.'] };
  const team = await startTeam(scripts, options);
  await team.go('One');
  scripts.main.push(tellScout('Only the original asks this.'));
  await team.go('Two');
  const { id } = await team.agent.library.fork(team.conversation.id, team.items('user')[1].id);
  await team.conversation.close();
  await team.agent.store.delete(team.conversation.id);

  scripts.main.push(tellScout('The fork asks this.'));
  const fork = await team.open(id);
  fork.send();
  await fork.idle();
  expect(team.heardBy('x')).toMatch(/First report[^]*The fork asks this/);
  expect(team.heardBy('x')).not.toMatch(/Only the original|Second report/);
});

test("a fork works in the project, not in the original's worktree", async () => {
  const scripts = { main: [call('EnterWorktree', { name: 'mine' })] };
  const team = await startTeam(scripts, options);
  await team.go();
  scripts.main.push(write('new.js', 'new\n'));
  const fork = await goOnInFork(team);
  expect(team.heardBy('main')).toContain('You work in the project folder again');
  expect(fork.changes().map(({ path }) => path)).toEqual([team.at('new.js')]);
  expect(team.exists('.claude/worktrees/mine/a.js')).toBe(true);
  expect(team.exists('.claude/worktrees/mine/new.js')).toBe(false);
});

test("a fork's isolated subagent gets a worktree of its own", async () => {
  const scripts = { main: [delegate('x', { name: 'scout', isolation: 'worktree' })], x: [write('first.js', '1\n')] };
  const team = await startTeam(scripts, options);
  await team.go();
  const [original] = fs.readdirSync(team.at('.claude/worktrees')).filter((name) => name.startsWith('agent-'));
  scripts.main.push(tellScout('More.'));
  scripts.x.push(write('second.js', '2\n'));
  const fork = await goOnInFork(team);
  expect(fork.changes().map(({ label }) => label)).toEqual(['second.js']);
  expect(team.exists(`.claude/worktrees/${original}/second.js`)).toBe(false);
});
