import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Attention } from '../../../src/hosts/panel/attention';
import { markdownOf } from '../../../src/hosts/panel/export';
import { call, say, think } from '../../fake/server';
import { eventually, startAgent, startProject } from '../../support/agent';
import { runCommand } from '../../support/command';
import { edit, openDesk } from './support';

const files = { 'a.txt': 'old\n' };

test('a rename lasts, and leaves the log as it was', async () => {
  const { agent, open } = await startAgent({ script: ['Hi.'] });
  const desk = await openDesk(agent);
  await desk.run('send', { text: 'First words' });
  const { id, view } = await desk.shown();
  const log = fs.readFileSync(agent.store.log(id).file);
  await desk.run('send', { text: '/rename  Tiếng\nViệt ' });
  await desk.run('listHistory');
  await desk.run('renameConversation', { id, title: ' ' });
  await desk.holds({ history: [{ title: 'Tiếng Việt' }], historyProblem: 'Give the conversation a name.' });
  expect([view.status.title, (await open(id)).status().title]).toEqual(['Tiếng Việt', 'Tiếng Việt']);
  expect(fs.readFileSync(agent.store.log(id).file)).toEqual(log);
});

test('a fork keeps signed thinking, has nothing pending, and leaves the original alone', async () => {
  const script = [[think('Hm.'), ...edit()], 'Staged.', 'Second reply.', 'Forked reply.'];
  const { agent, fake, open } = await startAgent({ files, script });
  const desk = await openDesk(agent);
  for (const text of ['One', 'Two']) await desk.run('send', { text });
  const { id } = await desk.shown();
  await desk.run('forkConversation', { messageId: (await desk.items('user'))[1].id });
  const fork = await desk.shown();
  expect([await desk.texts('user'), fork.view.changes.size]).toEqual([['One'], 0]);
  expect(fork.view.status).toMatchObject({ title: 'Fork: One', costUsd: 0 });
  await eventually(() => expect(desk.inserted).toEqual(['Two']));
  await desk.run('send', { text: 'Other' });
  expect(fake.whole()).toMatch(/One.*Staged\..*Nothing is staged in this fork.*Other/s);
  expect(JSON.stringify(fake.requests.at(-1).body)).toContain('Hm.');
  expect(fake.whole()).not.toContain('Second reply');
  const original = await open(id);
  expect([original.changes().length, original.items('user').length]).toEqual([1, 2]);
});

test('retry and edit act at once on words, and show the preview before more would go', async () => {
  const { agent, fake, read } = await startAgent({ files, script: ['Bad.', 'Good.', edit(), 'Edited.', 'Again.'] });
  const desk = await openDesk(agent);
  const last = async () => (await desk.items('user')).at(-1).id;
  await desk.run('setMode', { mode: 'acceptEdits' });
  await desk.run('send', { text: 'One' });
  await desk.run('redoMessage', { messageId: await last(), how: 'retry' });
  expect([await desk.texts('user'), await desk.texts('reply')]).toEqual([['One'], ['Good.']]);
  expect(fake.whole()).not.toContain('Bad.');

  await desk.run('send', { text: 'Two' });
  await desk.run('redoMessage', { messageId: await last(), how: 'retry' });
  expect([read('a.txt'), (await desk.shown()).view.status.rewindPreview.fileCount]).toEqual(['new\n', 1]);
  await desk.run('rewind', { messageId: await last(), scope: 'both' });
  expect([read('a.txt'), await desk.texts('reply')]).toEqual(['old\n', ['Good.', 'Again.']]);

  await desk.run('redoMessage', { messageId: await last(), how: 'edit' });
  await eventually(() => expect(desk.inserted).toEqual(['Two']));
  expect(await desk.texts('user')).toEqual(['One']);
});

test('delete takes the side files, clears every panel that shows it, and spares what another window writes', async () => {
  const other = await startAgent({ script: ['Mine.'] });
  const { agent } = other;
  const desk = await openDesk(agent);
  await desk.run('send', { text: 'Doomed' });
  await other.turn();
  const { id } = await desk.shown();
  const second = await openDesk(agent, desk.conversations);
  await second.run('openConversation', { id });
  await desk.run('saveDraft', { text: 'draft' });
  await desk.run('renameConversation', { id, title: 'Named' });
  for (const folder of [agent.store.outputFolder(id), agent.store.planFolder(id)]) {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'text'), 'text');
  }
  await desk.run('deleteConversation', { id });
  expect(fs.readdirSync(agent.store.folder).filter((name) => name.includes(id))).toEqual([]);
  expect(fs.existsSync(agent.store.planFolder(id))).toBe(false);
  expect([await desk.texts('user'), await second.texts('user')]).toEqual([[], []]);

  await desk.run('deleteConversation', { id: other.conversation.id });
  await desk.holds({ historyProblem: expect.stringContaining('another window') });
  expect(await agent.library.list()).toMatchObject([{ id: other.conversation.id }]);
});

test('an export holds the words and the calls, and no output breaks out of its fence', async () => {
  const { agent, conversation, turn } = await startAgent({ files: { 'a.md': '```js\nx\n```\n' } });
  await turn([think('Private.'), say('Looking.'), call('Bash', { command: 'cat a.md' })]);
  const markdown = await markdownOf(agent, conversation.id);
  expect(markdown).toMatch(/^# Go\.\n.*## You\n\nGo\.\n\n## Redline\n\nLooking\.\n\n\*\*Bash\*\* `cat a.md`/s);
  expect(markdown).toContain('````\n```js\nx\n```\n````\n\nDone.\n');
  expect(markdown).not.toContain('Private.');
});

test('search finds what was said, in any case and with any characters, and nothing else', async () => {
  const script = [call('Read', { file_path: 'a.txt' }), 'Try "C:\\Über" (or a.*b).', 'Plain.'];
  const { agent } = await startAgent({ files: { 'a.txt': 'only-in-a-file' }, script });
  const desk = await openDesk(agent);
  await desk.run('send', { text: 'One' });
  const { id } = await desk.shown();
  await desk.run('newConversation');
  await desk.run('send', { text: 'Two' });
  for (const query of ['"c:\\über"', '(or a.*b', 'only-in-a-file', 'stepId', 'T.y', '--files']) {
    await desk.run('searchHistory', { query });
    const hits = /ber|or a/.test(query) ? [{ id, excerpt: 'Try "C:\\Über" (or a.*b).' }] : [];
    await desk.holds({ found: { query, hits } });
  }
});

test('a log that cannot be read is listed with its path, and opening it changes nothing', async () => {
  const { agent } = await startAgent();
  const newer = `${JSON.stringify({ type: 'header', version: 99, folder: agent.paths.folder, title: 'Later' })}\n`;
  const logs = { garbled: '\0\0{"type', newer };
  fs.mkdirSync(agent.store.folder, { recursive: true });
  const desk = await openDesk(agent);
  for (const [id, text] of Object.entries(logs)) {
    const { file } = agent.store.log(id);
    fs.writeFileSync(file, text);
    await desk.run('listHistory');
    await desk.run('openConversation', { id });
    expect(await agent.library.list()).toContainEqual(expect.objectContaining({ file, problem: expect.any(String) }));
    expect(fs.readFileSync(file, 'utf8')).toBe(text);
  }
  await desk.holds({ historyProblem: expect.stringContaining('newer.jsonl') });
});

test('one out of sight is marked, announced once when it waits and when it ends, and counted until seen', async () => {
  let release;
  const script = [() => new Promise((resolve) => (release = resolve)), 'Done.'];
  const { agent } = await startAgent({ script });
  const desk = await openDesk(agent);
  const news = [];
  let unseen;
  const attention = new Attention(desk.conversations, {
    isInSight: (id) => desk.controller.shownStatus.id === id,
    announce: ({ what }) => news.push(what),
    count: (count) => (unseen = count),
  });
  await desk.controller.receive({ type: 'send', text: 'Slow' });
  const slow = await desk.shown();
  await desk.run('newConversation');
  await desk.holds({ activity: { [slow.id]: 'working' } });
  await eventually(() => release(call('Bash', { command: 'touch made' })));
  await desk.holds({ activity: { [slow.id]: 'waiting' } });
  expect([news, unseen]).toEqual([['needs you'], 1]);
  await slow.handle({ type: 'answer', id: slow.view.status.prompts[0].id, choice: 'allow' });
  await slow.whenIdle();
  expect([news, unseen]).toEqual([['needs you', 'is done'], 1]);
  await desk.run('openConversation', { id: slow.id });
  attention.look();
  expect(unseen).toBe(0);
});

test.each([
  [true, []],
  [false, ['says', 'is done']],
])("the agent's notification is announced only out of sight (in sight: %s)", async (inSight, expected) => {
  const { agent } = await startAgent({ script: [call('PushNotification', { message: 'Ready' }), 'Done.'] });
  const desk = await openDesk(agent);
  const news = [];
  new Attention(desk.conversations, { isInSight: () => inSight, announce: ({ what }) => news.push(what), count() {} });
  await desk.controller.receive({ type: 'send', text: 'Go' });
  const shown = await desk.shown();
  await shown.whenIdle();
  expect([shown.view.status.announcement.text, news]).toEqual(['Ready', expected]);
});

test('--resume goes on with a conversation that --list names, and refuses an unknown id', async () => {
  const project = await startProject({ script: ['Apples.', 'Pears.', 'More apples.'] });
  for (const text of ['First', 'Second']) await runCommand(project, ['-p', text]);
  const [id] = (await runCommand(project, ['--list'])).stdout.match(/^\S+(?=.*First$)/m);
  expect(await runCommand(project, ['-p', '--resume', id, 'Go on'])).toMatchObject({
    code: 0,
    stdout: 'More apples.\n',
  });
  expect(project.fake.whole()).toMatch(/First.*Apples.*Go on/s);
  for (const wrong of ['nope', '../nope']) {
    const refused = { code: 1, stderr: expect.stringContaining(wrong) };
    expect(await runCommand(project, ['-p', '--resume', wrong, 'x'])).toMatchObject(refused);
  }
});
