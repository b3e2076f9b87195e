import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { call, think } from '../../fake/server';
import { startAgent } from '../../support/agent';
import { edit, openDesk } from './support';

/** A conversation with one accepted edit, one pending edit and one pending new file. `goTo` names the next root. */
async function leaveWork() {
  let root;
  const first = await startAgent({
    files: { 'a.txt': 'old\n', 'b.txt': 'old\n' },
    host: (project) => ({ roots: [root ?? project.root] }),
  });
  await first.turn([
    think('Hm.'),
    ...edit('a.txt'),
    ...edit('b.txt'),
    call('Write', { file_path: 'c.txt', content: 'c' }),
  ]);
  await first.decide('accept', 'b.txt');
  await first.conversation.close();
  return { ...first, id: first.conversation.id, goTo: (name) => (root = path.join(first.base, name)) };
}

const contents = (folder) => fs.readdirSync(folder).map((name) => fs.readFileSync(path.join(folder, name), 'utf8'));

test('after two renames, pending changes and the way back follow, and the old place is never written', async () => {
  const { root, id, goTo, open, fake, agent } = await leaveWork();
  const log = fs.readFileSync(agent.store.log(id).file, 'utf8');
  const between = goTo('between');
  fs.renameSync(root, between);
  await (await open(id)).conversation.close();
  const moved = goTo('renamed');
  fs.renameSync(between, moved);
  expect(await (await open()).agent.library.latest()).toMatchObject({ id });

  const second = await open(id);
  await second.decide('accept');
  expect(contents(moved)).toEqual(['new\n', 'new\n', 'c']);
  await second.turn();
  expect(fake.whole()).toContain(`to ${moved}`);
  await second.conversation.checkpoints.rewind(second.items('user')[0].id, 'both');
  expect(contents(moved)).toEqual(['old\n', 'old\n']);
  expect([root, between].map(fs.existsSync)).toEqual([false, false]);
  expect(fs.readFileSync(agent.store.log(id).file, 'utf8').startsWith(log)).toBe(true);
});

test('a namesake of a folder that is gone is offered its history, and takes it only when asked', async () => {
  const { root, id, goTo, open } = await leaveWork();
  const copy = goTo('disk/project');
  fs.cpSync(root, copy, { recursive: true });
  fs.rmSync(root, { recursive: true });
  await expect(open(id)).rejects.toThrow('which is gone');
  const { agent } = await open();
  expect([await agent.library.list(), await agent.library.latest()]).toMatchObject([[{ id, away: 'gone' }], undefined]);
  const desk = await openDesk(agent);
  await desk.run('moveConversation', { id });
  expect([...(await desk.shown()).view.changes.values()].map((change) => path.dirname(change.path))).toEqual([
    copy,
    copy,
  ]);
});

test("another project's conversation shows only among all projects, and goes on here only as a fork", async () => {
  const { id, goTo, open } = await leaveWork();
  fs.mkdirSync(goTo('other'));
  const { agent } = await open();
  expect([await agent.library.list(), await agent.library.list(true)]).toMatchObject([[], [{ id, away: 'elsewhere' }]]);
  await agent.library.moveHere(id);
  await expect(open(id)).rejects.toThrow('Open it there');
  const fork = await open((await agent.library.fork(id)).id);
  expect([fork.changes(), fork.items('user').length]).toEqual([[], 1]);
});

test('another spelling of the folder is the same project', async () => {
  const { root, id, goTo, open } = await leaveWork();
  const moved = goTo('real');
  fs.renameSync(root, moved);
  fs.symlinkSync(moved, root);
  expect((await open(id)).changes().map(({ label }) => label)).toEqual(['a.txt', 'c.txt']);
});
