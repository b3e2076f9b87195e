import { execFileSync } from 'node:child_process';
import { expect, test, vi } from 'vitest';
import { OpenConversations } from '../../../src/hosts/panel/conversations';
import { eventually } from '../../support/agent';
import { bash, edit, write } from '../../support/tools';
import { crowd, pausing, rewinding, startRewind } from './support';

const FILES = { ...crowd(), 'gone.txt': 'only the first needs this\n' };

/** The text of everything in the store. */
function stored({ home, env }) {
  const store = `--git-dir=${home}/.redline/checkpoints`;
  return execFileSync('git', [store, 'cat-file', '--batch-all-objects', '--batch'], { env }).toString();
}

async function hoursLater(hours, action) {
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + hours * 3_600_000);
  await action().finally(() => clock.mockRestore());
}

/** A closed conversation that has left versions, both packed and loose. */
async function startFirst() {
  const first = await startRewind(FILES);
  await first.run(bash('rm gone.txt'), write('made.txt', 'a draft\n'), edit('made.txt', 'draft', 'text'));
  await first.conversation.close();
  expect(stored(first)).toContain('only the first');
  expect(stored(first)).toContain('a draft');
  return first;
}

async function deleteFirst({ agent, conversation, root }, hours = 1) {
  await agent.store.delete(conversation.id);
  await hoursLater(hours, () => agent.pruneCheckpoints(root));
}

test('deleting a conversation frees its versions, and another still rewinds to the byte', async () => {
  const first = await startFirst();
  const before = first.exactly();
  const second = rewinding(await first.open());
  // The second command takes the first's changes into the baseline, so only the log names the old bytes.
  await second.turn(bash('sed -i s/file/FILE/ crowd/*'), bash('touch new'), write('own.txt', 'of the second\n'));
  const after = first.exactly();

  await deleteFirst(first);
  expect(stored(first)).not.toMatch(/only the first|a draft/);
  await second.rewind();
  expect(first.exactly()).toEqual(before);
  await hoursLater(25, () => first.agent.pruneCheckpoints());
  await second.undoRewind();
  expect(first.exactly()).toEqual(after);
});

test("deleting a folder's last conversation frees the copy of the folder, and the next is recorded as ever", async () => {
  const first = await startFirst();
  await new OpenConversations(first.agent).delete(first.conversation.id);
  await eventually(() => expect(stored(first)).not.toMatch(/only the first|file 7/));
  // What was stored a moment ago may be about to be logged.
  await first.agent.pruneCheckpoints(first.root);
  expect(stored(first)).toContain('a draft');
  await hoursLater(25, () => first.agent.pruneCheckpoints());
  expect(stored(first)).toBe('');

  const before = first.exactly();
  const next = rewinding(await first.open());
  await next.turn(bash('rm -r crowd'));
  await next.rewind();
  expect(first.exactly()).toEqual(before);
});

test('nothing is freed while a command runs in another window, whose way back no log names yet', async () => {
  const first = await startFirst();
  const before = first.exactly();
  const second = rewinding(await first.open());
  const { command, hasPaused, release } = pausing(first, 'rm -r crowd made.txt');
  const turn = second.turn(bash(command));
  await eventually(hasPaused);
  await deleteFirst(first);
  release();
  await turn;
  await second.rewind();
  expect(first.exactly()).toEqual(before);
});

test('the copy of a folder goes after 30 days without use, but not what a conversation needs of it', async () => {
  const first = await startFirst();
  await hoursLater(29 * 24, () => first.agent.pruneCheckpoints());
  expect(stored(first)).toContain('file 7');
  await hoursLater(31 * 24, () => first.agent.pruneCheckpoints());
  expect(stored(first)).not.toContain('file 7');
  await (await first.reopen()).rewind();
  expect(first.read('gone.txt')).toBe(FILES['gone.txt']);
});
