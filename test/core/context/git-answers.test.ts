import { afterEach, expect, test, vi } from 'vitest';
import { GitAnswers } from '../../../src/context/git/answers';
import { NO_EDITOR } from '../../../src/workspace/editor';
import { call } from '../../fake/server';
import { startAgent } from '../../support/agent';
import { writeFiles } from '../../support/scratch';

afterEach(() => vi.useRealTimers());

/** Git has been asked ahead, and `late.txt` came after its answer. */
async function askedAhead(trusted = true, editor = NO_EDITOR) {
  const project = await startAgent({ files: { 'a.txt': 'a' }, mode: 'acceptEdits' });
  const { agent, env, commitAll, write } = project;
  commitAll();
  vi.useFakeTimers({ toFake: ['Date'] });
  const git = new GitAnswers({ paths: agent.paths, env, editor, trusted: () => trusted });
  git.askAhead();
  await git.ahead.answers;
  write('late.txt', '');
  return { project, git, seesLate: async (actedAt = 0) => (await git.take(actedAt))[0].status.includes('late.txt') };
}

test('an answer from while the user typed serves one message', async () => {
  const { seesLate } = await askedAhead();
  expect([await seesLate(), await seesLate()]).toEqual([false, true]);
});

test('it does not serve after three seconds, or after Redline has changed something', async () => {
  const old = await askedAhead();
  vi.setSystemTime(Date.now() + 3000);
  expect(await old.seesLate()).toBe(true);
  expect(await (await askedAhead()).seesLate(Date.now())).toBe(true);
});

test.each(['checkout -b other', 'commit --allow-empty --message=Next', 'add late.txt', 'branch --move renamed'])(
  'it does not serve after git %s',
  async (command) => {
    const { project, seesLate } = await askedAhead();
    project.git(...command.split(' '));
    expect(await seesLate()).toBe(true);
  },
);

test('it does not serve after a save in the editor', async () => {
  let tell;
  const onUserWrite = (listener) => ((tell = listener), () => {});
  const { project, seesLate } = await askedAhead(true, { ...NO_EDITOR, onUserWrite });
  tell(project.at('late.txt'), 'after');
  expect(await seesLate()).toBe(true);
});

test("it does not serve after another conversation's edit", async () => {
  const { project, seesLate } = await askedAhead();
  await project.turn(call('Write', { file_path: 'new.txt', content: '' }));
  expect(await seesLate()).toBe(true);
});

test('git is not asked ahead in Restricted Mode', async () => {
  expect(await (await askedAhead(false)).git.take(0)).toEqual([]);
});

test('a rule that comes after the typing still hides its files', async () => {
  const { fake, turn, handle, commitAll, write, home } = await startAgent({ files: { 'a.txt': 'a' } });
  commitAll();
  for (const name of ['merger.md', 'other.md']) write(name, '');
  await handle({ type: 'typing' });
  writeFiles(home, { '.claude/settings.json': { permissions: { deny: ['Read(merger*)'] } } });
  await turn();
  expect(fake.newest()).toContain('?? other.md');
  expect(fake.newest()).not.toContain('merger');
});

test("typing does not use up the news of a file's change", async () => {
  const { fake, turn, handle, write } = await startAgent({ files: { 'a.txt': 'before\n' } });
  await turn(call('Read', { file_path: 'a.txt' }));
  write('a.txt', 'afterwards\n');
  await handle({ type: 'typing' });
  await turn();
  expect(fake.newest()).toContain('afterwards');
});
